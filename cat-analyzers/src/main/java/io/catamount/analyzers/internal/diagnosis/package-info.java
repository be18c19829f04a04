/**
 * Names the causes of what got worse in an environment, from a sample of its traces. {@code Diagnoser} opens with the design.
 * It runs on the caller's thread, and uses {@code sample}, {@code statistics}, {@code services} and {@code caveats}.
 */
package io.catamount.analyzers.internal.diagnosis;

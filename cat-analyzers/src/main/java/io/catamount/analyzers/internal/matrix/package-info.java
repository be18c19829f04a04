/**
 * The matrix report: the SQL, cache and remote calls that a request of each name makes. It runs on the engine's
 * analysis threads, one thread to a task, and uses {@code calls} and {@code cells}.
 */
package io.catamount.analyzers.internal.matrix;

/**
 * Why an answer may be incomplete or inexact. {@code AnswerCaveats} decides which answer gets which caveats, and {@code
 * Completeness} is how the API shows them. It runs on the caller's thread, and uses {@code calls} and {@code live}.
 */
package io.catamount.analyzers.internal.caveats;

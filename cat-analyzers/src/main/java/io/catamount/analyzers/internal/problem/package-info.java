/**
 * The problem report: logged exceptions, failed calls and slow calls. It runs on the engine's analysis threads, one
 * thread to a task, and uses {@code calls}, {@code cells} and {@code slow}. {@code ProblemHistory} runs on a query's
 * thread.
 */
package io.catamount.analyzers.internal.problem;

/**
 * The cross report: remote calls as the caller and the callee each measured them. It runs on the engine's analysis
 * threads, one thread to a task, and uses {@code calls} and {@code cells}.
 */
package io.catamount.analyzers.internal.cross;

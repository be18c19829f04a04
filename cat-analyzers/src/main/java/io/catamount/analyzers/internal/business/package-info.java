/**
 * The business report: the applications' own counters, gauges and timers. It runs on the engine's analysis threads, one
 * thread to a task, and uses {@code cells}. {@code MetricRows} runs on a query's thread.
 */
package io.catamount.analyzers.internal.business;

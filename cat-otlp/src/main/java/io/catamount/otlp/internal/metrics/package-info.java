/**
 * Turns data points into business metrics and heartbeats, and cumulative series into deltas. Runs under the lock of
 * {@code OtlpIntake}. Uses {@code decode}.
 */
package io.catamount.otlp.internal.metrics;

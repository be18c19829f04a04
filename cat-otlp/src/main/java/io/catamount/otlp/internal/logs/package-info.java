/**
 * Turns log records into errors and into lines of a trace. Runs under the lock of {@code OtlpIntake}. Uses {@code
 * decode}.
 */
package io.catamount.otlp.internal.logs;

/**
 * Turns spans into message trees, by OpenTelemetry's semantic conventions. Runs under the lock of {@code OtlpIntake}.
 * Uses {@code decode}, and asks {@code joins} whether a span's children came earlier.
 */
package io.catamount.otlp.internal.spans;

/**
 * Joins spans that arrive in separate requests, for the matrix, cross and dependency reports. Runs under the lock of
 * {@code OtlpIntake}. It reads and writes blocks, and uses no other package of this module.
 */
package io.catamount.otlp.internal.joins;

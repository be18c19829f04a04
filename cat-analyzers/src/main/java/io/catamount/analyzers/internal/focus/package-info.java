/**
 * Picks the span of a trace to show first, by the conventions that the reports count by. It runs on the caller's
 * thread, and uses {@code calls} and {@code problem}.
 */
package io.catamount.analyzers.internal.focus;

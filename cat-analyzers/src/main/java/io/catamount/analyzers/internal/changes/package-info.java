/**
 * "What changed?": a diagnosis as one service sees it, and the comparison of report rows that stands in where there are no traces.
 * It runs on the caller's thread, and uses {@code diagnosis}, {@code statistics}, {@code caveats} and {@code problem}.
 */
package io.catamount.analyzers.internal.changes;

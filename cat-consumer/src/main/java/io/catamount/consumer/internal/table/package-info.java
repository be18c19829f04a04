/**
 * A report's data: unsaved cells, the format of stored parts, caps, compaction and sums over ranges. It starts no
 * thread, and its callers lock. Uses the store and {@code retention}'s watermarks.
 */
package io.catamount.consumer.internal.table;

/**
 * Counts, groups and compares spans by any attribute, straight from the log's blocks.
 * A scan's threads run the readers, and the caller's merges them. It uses {@code calls}, {@code statistics} and {@code caveats}.
 */
package io.catamount.analyzers.internal.explore;

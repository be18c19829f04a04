/**
 * Each segment's indexes, by id for traces and by summary for searches. The log's writer adds, and any thread reads.
 * All can be rebuilt from the segment. Uses only {@code log}.
 */
package io.catamount.consumer.internal.log.index;

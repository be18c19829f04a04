/**
 * Segment files and their records, with the writer, cursors and cache that both kinds of log share. A segment has one
 * writer and any number of readers. Uses {@code index}.
 */
package io.catamount.consumer.internal.log.segment;

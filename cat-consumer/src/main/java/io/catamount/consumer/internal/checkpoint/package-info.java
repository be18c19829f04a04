/**
 * Commits a task group's changes and its position in the log in one fenced transaction. It runs on the group's checkpoint
 * thread, beside counting and queries. Uses {@code period}, {@code table} and {@code log}.
 */
package io.catamount.consumer.internal.checkpoint;

/**
 * Commits an analyzer's changes and its position in the log in one fenced transaction. It runs on the analyzer's
 * cursor thread. Uses {@code period}, {@code table} and {@code log}.
 */
package io.catamount.consumer.internal.checkpoint;

/**
 * Answers a report query from stored parts plus unsaved changes, of one server or of a cluster. It runs on the
 * caller's thread. Uses {@code checkpoint}, {@code period} and {@code table}.
 */
package io.catamount.consumer.internal.query;

/**
 * Finds the trees of a trace in the log, stitches them, and searches. It runs on the caller's thread. Uses {@code
 * log}.
 */
package io.catamount.consumer.internal.trace;

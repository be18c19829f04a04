/**
 * Checks and repairs of a data directory that need no running engine. They run on the caller's thread. Uses {@code
 * log} and {@code table}.
 */
package io.catamount.consumer.internal.disk;

/**
 * The message log's interfaces and values: append, follow with a cursor, look up. Safe for any thread unless a type
 * says otherwise. {@code file} and {@code partition} implement it. It knows nothing of reports.
 */
package io.catamount.consumer.internal.log;

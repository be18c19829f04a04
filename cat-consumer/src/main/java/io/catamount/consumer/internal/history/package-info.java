/**
 * Hours of reports that CAT counted, on their way into the store. It starts no thread, and uses only {@code analyzer} and
 * {@code store}.
 */
package io.catamount.consumer.internal.history;

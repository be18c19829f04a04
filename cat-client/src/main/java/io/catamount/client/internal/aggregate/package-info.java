/**
 * Counts by key and minute, for metrics and for the calls that are not sent whole, and the count of dropped calls.
 * Application threads add, and the reporter drains. Of the client it uses only {@code safety}.
 */
package io.catamount.client.internal.aggregate;

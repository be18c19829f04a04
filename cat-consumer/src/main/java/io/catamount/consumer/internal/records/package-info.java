/**
 * What the engine asks of the built-in reports beyond what it asks of a plug-in: to share one cursor, and to count dense
 * reports from flat records. It starts no thread, and uses only {@code analyzer}.
 */
package io.catamount.consumer.internal.records;

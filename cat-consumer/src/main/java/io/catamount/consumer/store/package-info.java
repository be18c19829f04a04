/**
 * The interface of the store for report parts, leases and documents, and an implementation in memory. Every store is
 * safe for any thread, and its calls may block. Uses no other package here.
 */
package io.catamount.consumer.store;

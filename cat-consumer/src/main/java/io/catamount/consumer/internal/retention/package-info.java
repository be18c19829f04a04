/**
 * Removes old traces and reports, and enforces the disk cap, from one periodic task. Uses {@code log} and the store.
 */
package io.catamount.consumer.internal.retention;

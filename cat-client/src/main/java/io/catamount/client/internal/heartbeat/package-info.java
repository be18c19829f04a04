/**
 * The JVM's metrics and the application's gauges, read once a minute on the thread {@code cat-client-heartbeat}. It uses
 * {@code trace} and what lies below that.
 */
package io.catamount.client.internal.heartbeat;

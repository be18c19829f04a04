/**
 * The routes of the live view, its event streams, and the applications' metrics for Prometheus. Streams are written on
 * the event loop and filled by one thread of their own. It uses {@code web} and cat-analyzers.
 */
package io.catamount.server.internal.live;

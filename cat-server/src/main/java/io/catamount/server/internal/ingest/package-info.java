/**
 * Every way into the log: who may send, the sessions of V1 clients, CAT's router, and OTLP over HTTP and gRPC. It runs
 * on the receiver's I/O threads and the HTTP event loop, which never block, and on OTLP's workers. Uses cat-otlp,
 * {@code outages}, {@code settings} and {@code web}.
 */
package io.catamount.server.internal.ingest;

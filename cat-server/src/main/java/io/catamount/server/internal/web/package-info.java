/**
 * The HTTP server: ports, routing, access checks, JSON and problem documents. A feature implements {@link
 * io.catamount.server.internal.web.Api} and declares its routes. One event loop reads all requests, and handlers run on a
 * {@link io.catamount.server.internal.web.HandlerPool}. It uses {@code settings} and cat-consumer's query types, and no feature.
 */
package io.catamount.server.internal.web;

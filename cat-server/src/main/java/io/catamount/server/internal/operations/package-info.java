/**
 * The server's state, health probes, metrics and backup. The probes and metrics run on the HTTP event loop, and the
 * state and backup on worker pools of their own. Uses {@code outages}, {@code plugins} and {@code web}.
 */
package io.catamount.server.internal.operations;

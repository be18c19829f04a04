/**
 * Turns closed calls into blocks on the thread {@code cat-client-reporter}, and sends them on {@code cat-client-uplink},
 * whose connection also brings the server's settings and limits. It uses cat-remoting, {@code settings}, {@code heartbeat},
 * {@code trace} and what lies below those.
 */
package io.catamount.client.internal.report;

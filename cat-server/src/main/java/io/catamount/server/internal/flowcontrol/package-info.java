/**
 * Limits that clients enforce: their stored versions, their routes, the push to each client, proposals, and the import of
 * Sentinel's rules. Pushes come from the receiver's I/O threads, from edits and from a periodic task. It uses {@code web},
 * cat-remoting and the reports, and knows nothing of alerting.
 */
package io.catamount.server.internal.flowcontrol;

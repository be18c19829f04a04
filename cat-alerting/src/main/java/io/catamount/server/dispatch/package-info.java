/**
 * Hands events of any type to senders. {@code SimpleDispatcher} works on the caller's thread; {@code DurableSender} adds a
 * stored backlog, retries and two threads of its own. It knows nothing of alerts, and keeps its backlogs in a {@code Store}.
 */
package io.catamount.server.dispatch;

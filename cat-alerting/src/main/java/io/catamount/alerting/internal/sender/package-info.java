/**
 * The senders that administrators configure: their stored settings and secrets, each behind a {@code DurableSender} with
 * threads of its own. Safe for any thread. It uses {@code sender.types}, {@code server.dispatch}, the store, and
 * {@code incident}'s {@code AlertBuilder}.
 */
package io.catamount.alerting.internal.sender;

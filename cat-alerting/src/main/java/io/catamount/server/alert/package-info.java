/**
 * What a plug-in needs to add a kind of receiver: {@code SenderType}, and the immutable {@code Notification} and
 * {@code Alert} that its senders are given. Each sender is called from one thread. It builds on {@code server.dispatch}.
 */
package io.catamount.server.alert;

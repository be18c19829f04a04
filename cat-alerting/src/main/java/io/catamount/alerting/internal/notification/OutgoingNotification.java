package io.catamount.alerting.internal.notification;

import io.catamount.server.alert.Notification;

/** A notification, and the sender that it is for. It is stored until that sender's backlog has it. */
public record OutgoingNotification(String sender, Notification notification) {}

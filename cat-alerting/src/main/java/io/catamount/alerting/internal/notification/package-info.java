/**
 * Decides which senders are notified of which incidents: routes, grouping, repeats and silences, and the alert that the
 * store is down. It starts no threads, and runs on its callers'. It uses {@code rule}, {@code incident} and {@code sender}.
 */
package io.catamount.alerting.internal.notification;

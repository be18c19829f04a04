/**
 * The routes of alerts, silences, rules and senders, and the YAML file that defines them all. Only the leader runs alerting,
 * on two periodic tasks; other servers forward its routes. The logic is cat-alerting's. It uses {@code web},
 * {@code flowcontrol} for the file's limits, and {@code operations} for the server's own figures.
 */
package io.catamount.server.internal.alerting;

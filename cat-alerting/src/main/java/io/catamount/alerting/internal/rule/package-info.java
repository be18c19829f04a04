/**
 * What people define: rules, SLOs and routes, with their validation and their store. The records are immutable, their
 * component names are a stored format, and the repository is safe for any thread. It uses no other package of this module
 * but the public {@code Alert}.
 */
package io.catamount.alerting.internal.rule;

/**
 * Which services a caller may see, and which team owns each. Everything here is immutable.
 * The router sets the thread's {@code Visibility}, and reports, scans and traces obey it, so a route need not. It uses no other part.
 */
package io.catamount.consumer.internal.access;

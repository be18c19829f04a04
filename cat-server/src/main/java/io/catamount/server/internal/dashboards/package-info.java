/**
 * The stored dashboards, their checks, and the routes that list and change them. A panel holds only a question, which the console
 * puts to the other features' routes. Any server lists dashboards, and the one that leads changes them. It uses {@code web}.
 */
package io.catamount.server.internal.dashboards;

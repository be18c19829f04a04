/**
 * Constructs every part of the server and joins them, on the thread that starts it. {@code Wiring} lists the features,
 * and a {@code Backend} is all that differs in a cluster. May use any package, and none may use it.
 */
package io.catamount.server.internal.bootstrap;

/**
 * Serves the console's static files, which cat-console puts on the class path. Each is read and compressed once, on a
 * worker thread, and then sent from the event loop. It uses only {@code web}.
 */
package io.catamount.server.internal.console;

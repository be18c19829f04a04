/**
 * The entry point, for the command line and for a server embedded in another program. It starts {@code
 * internal.bootstrap}.
 */
package io.catamount.server;

/**
 * The layout, lock and permissions of the data directory, and the marker that keeps demo data apart. Opened by the
 * starting thread, and then maintained by one periodic task. Uses no other package of the server.
 */
package io.catamount.server.internal.datadir;

/**
 * The routes through which {@code catctl import-cat} stores CAT's history. They run on the query and change threads, and use {@code web}.
 */
package io.catamount.server.internal.catimport;

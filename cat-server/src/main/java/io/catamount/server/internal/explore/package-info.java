/**
 * The routes that count, group and compare spans by any attribute. They run on the scan threads, and use {@code web}.
 */
package io.catamount.server.internal.explore;

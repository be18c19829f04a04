/**
 * The routes that list, announce and judge deploys, and the stored announcements. They run on the query threads, and use {@code web}.
 */
package io.catamount.server.internal.deploys;

/**
 * The routes of the diagnosis, for an environment and as one service sees it. They run on the scan threads, and use {@code web}.
 */
package io.catamount.server.internal.diagnosis;

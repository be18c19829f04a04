/**
 * The routes of the diagnosis, for an environment and as one service sees it. They run on a thread of their own, and use {@code web}.
 */
package io.catamount.server.internal.diagnosis;

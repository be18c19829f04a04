/**
 * Loads users' analyzers and sender types from jars, at the start only. A jar's code is first run on a thread of its
 * own, with a timeout. Uses no other package of the server.
 */
package io.catamount.server.internal.plugins;

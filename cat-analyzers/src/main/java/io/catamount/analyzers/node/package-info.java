/**
 * Sliding-window statistics of recent calls, with the types and methods of Sentinel's nodes. They are safe for any
 * thread, and use only cat-common's windows and clock.
 */
package io.catamount.analyzers.node;

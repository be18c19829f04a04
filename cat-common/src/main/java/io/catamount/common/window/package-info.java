/**
 * Sliding windows of counts, for live figures and flow control. Safe for any thread; only {@code TickingClock} has a thread
 * of its own. It uses {@code time} and {@code internal}.
 */
package io.catamount.common.window;

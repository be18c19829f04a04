/**
 * The histogram of durations that clients and reports share. Each is for one thread at a time. It uses only {@code bytes}.
 */
package io.catamount.common.histogram;

/**
 * Reads all the blocks of a range, on every core and on every server, for questions that no report answers.
 * A scan has threads of its own while it lasts. It uses {@code log} and {@code names}.
 */
package io.catamount.consumer.internal.scan;

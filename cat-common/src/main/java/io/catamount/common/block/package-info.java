/**
 * The block: a batch of trees as dictionaries and columns, which is the format of the wire and of the log. Builders are for
 * one thread, and a finished block is safe for any. It uses {@code message}, {@code bytes}, {@code histogram}, {@code mask}
 * and {@code internal}.
 */
package io.catamount.common.block;

/**
 * A message tree and its spans as plain objects. Immutable, but for their builders. It uses {@code bytes} and the schema.
 */
package io.catamount.common.message;

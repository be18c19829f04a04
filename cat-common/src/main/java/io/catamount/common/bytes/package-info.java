/**
 * Varints and strings in byte arrays, with every length checked. Each reader or writer is for one thread at a time. It uses
 * no other package.
 */
package io.catamount.common.bytes;

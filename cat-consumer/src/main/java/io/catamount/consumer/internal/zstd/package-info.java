/** Zstd for any thread, with contexts that are used again. Uses nothing of the product. */
package io.catamount.consumer.internal.zstd;

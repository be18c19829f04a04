/**
 * The log of a single server, on its disk. One thread writes and forces; any may append or read. Uses {@code segment}
 * and {@code index}.
 */
package io.catamount.consumer.internal.log.file;

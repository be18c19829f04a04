/**
 * The routes that search for traces and read one. Handlers run on the query threads. It uses {@code web},
 * cat-consumer's trace reader, and cat-analyzers for the span to show first.
 */
package io.catamount.server.internal.traces;

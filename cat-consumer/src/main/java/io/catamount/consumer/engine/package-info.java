/**
 * The engine as a library: a log, analyzers and queries, with no server. It runs its own threads, and is safe for any
 * caller. A facade over {@code internal.engine}.
 */
package io.catamount.consumer.engine;

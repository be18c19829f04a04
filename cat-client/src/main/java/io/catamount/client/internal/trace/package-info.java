/**
 * The recording hot path: calls, their trace parts, each thread's current call, and the trace headers. It runs on the
 * application's threads, but for {@code CallCollector}. It uses {@code aggregate}, {@code flow}, {@code peer} and {@code
 * safety}.
 */
package io.catamount.client.internal.trace;

/**
 * The live view: each domain's last minute of calls, second by second, and the totals for Prometheus, all in memory.
 * The thread that feeds it and the queries share the lock of {@code LiveView}. It uses {@code node} and {@code cells}.
 */
package io.catamount.analyzers.internal.live;

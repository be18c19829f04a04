/**
 * Prometheus's remote read: the stored reports as series, which gives PromQL their history. A request is answered on one
 * thread, a service at a time, and leaves no state. It uses {@code web} and cat-analyzers. The scrape is in {@code live}.
 */
package io.catamount.server.internal.prometheus;

/**
 * Jaeger's query routes, as Grafana's Jaeger data source calls them. Handlers run on the query and scan
 * threads. It uses {@code web}, cat-consumer's trace reader, and the transaction and dependency reports.
 */
package io.catamount.server.internal.jaeger;

/**
 * The routes for domains, reports and instances: their parameters, comparison with an earlier range, CSV, and the
 * schemas of the reports' figures. Handlers run on the query threads. It uses {@code web} and cat-analyzers.
 */
package io.catamount.server.internal.reports;

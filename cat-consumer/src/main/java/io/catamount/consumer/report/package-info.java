/**
 * Report queries, their results and their caveats. Immutable values, and {@code Reports}, which is safe for any
 * thread.
 */
package io.catamount.consumer.report;

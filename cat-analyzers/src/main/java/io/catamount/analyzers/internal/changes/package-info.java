/**
 * "What changed?": compares two ranges of a domain's reports and ranks the causes of a change in latency or failures.
 * It runs on the caller's thread, and uses {@code calls}, {@code cells}, {@code caveats} and {@code problem}.
 */
package io.catamount.analyzers.internal.changes;

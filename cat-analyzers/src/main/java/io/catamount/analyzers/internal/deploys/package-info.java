/**
 * Notices new versions in the reports, and judges each against the one before. It stores nothing.
 * It runs on the caller's thread, and uses {@code changes}, {@code problem}, {@code statistics} and {@code caveats}.
 */
package io.catamount.analyzers.internal.deploys;

/**
 * Merges stack samples straight from the log's blocks, so they need no store and share the traces' retention and cluster path.
 * A scan's threads run the readers, and the caller's merges them. It uses {@code calls}, {@code services} and {@code caveats}.
 */
package io.catamount.analyzers.internal.profile;

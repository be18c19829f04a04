/**
 * The route for "what changed?". Its handler runs on the query threads. It uses {@code web}, and cat-analyzers for the
 * comparison itself.
 */
package io.catamount.server.internal.changes;

/**
 * An alert's life from firing to archive: its wording, its likely causes and its history. The tracker and the explainer run
 * under the engine's lock; the archive is safe for any thread. It uses {@code rule}, {@code evaluation} and the analyzers'
 * "what changed?".
 */
package io.catamount.alerting.internal.incident;

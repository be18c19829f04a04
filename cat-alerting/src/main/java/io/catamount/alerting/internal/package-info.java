/**
 * Alerting without an HTTP server. Each package uses only those before it: {@code rule}, {@code evaluation},
 * {@code incident}, {@code sender} with {@code sender.types}, {@code notification}, {@code engine}. Start at
 * {@code engine.AlertingService}. This package holds only the ids that they and the public {@code Alert} share.
 */
package io.catamount.alerting.internal;

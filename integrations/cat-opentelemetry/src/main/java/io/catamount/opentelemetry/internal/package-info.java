/**
 * Runs the client's stack sampler inside OpenTelemetry's Java agent, and sends its profiles as log records.
 * An application's threads only note their current context. It uses the client's {@code profile} package and the agent's SDK.
 */
package io.catamount.opentelemetry.internal;

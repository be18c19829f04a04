package io.catamount.analyzers.internal.deploys;

import io.catamount.common.message.ServiceKey;

/**
 * A version's arrival in a service, or any other change to it.
 *
 * @param version empty for a change that brought none
 * @param previousVersion the busiest one just before, or empty
 */
public record Rollout(ServiceKey service, long millis, String version, String previousVersion) {}

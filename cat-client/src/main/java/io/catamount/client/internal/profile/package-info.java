/**
 * Samples the stacks of the threads that run requests, for this client and for the extension of OpenTelemetry's agent.
 * An application's thread only registers itself; all else runs on the sampler's. It uses cat-common, and nothing of the client.
 */
package io.catamount.client.internal.profile;

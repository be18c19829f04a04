package io.catamount.server.internal.deploys;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.catamount.analyzers.internal.deploys.Rollout;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.ServiceKey;

/** A new version that was noticed, a change that was announced, or both. */
record Deploy(
        @JsonIgnore ServiceKey key,
        @Doc("As this environment's answers call it.") String service,

        @Doc("Of its first calls, or else of its announcement. " + Doc.TIME)
        long time,

        @Doc("Empty for a change that brings none.") String version,
        @Doc("Empty unless it was noticed.") String previousVersion,
        @Doc("Whether calls of the version have come.") boolean noticed,
        @Doc("Empty unless it was announced with one.") String description,
        @Doc("Empty unless it was announced.") String author) {
    Rollout rollout() {
        return new Rollout(key, time, version, previousVersion);
    }
}

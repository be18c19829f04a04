package io.catamount.server.internal.web;

import io.vertx.core.http.HttpServerRequest;
import java.net.http.HttpResponse;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What a cluster adds to the handling of requests. The defaults are right for a single server. */
public interface ClusterHooks {
    ClusterHooks NONE = new ClusterHooks() {};

    /** The caller and their address, as another server of the cluster has established them. */
    record Origin(Principal caller, String address) {}

    /** Empty unless another server forwarded this request. It must not block. */
    default Optional<Origin> forwardedFrom(HttpServerRequest request) {
        return Optional.empty();
    }

    /** Has the leader answer, or returns false if this server is the leader. It must not block. */
    default boolean forwardToLeader(ApiRequest request) {
        return false;
    }

    /** Sends a GET to the leader as the request's caller. Empty if this server is the leader. It must not block. */
    default Optional<CompletableFuture<HttpResponse<byte[]>>> askLeader(ApiRequest request, String uri) {
        return Optional.empty();
    }

    /** Loads what was changed through other servers. */
    default void beforeChange() {}

    /** Has the other servers load what was changed here, as the caller's next request may go to any of them. */
    default void afterChange() {}
}

package io.catamount.server.internal.web;

import io.vertx.core.http.HttpServerRequest;
import java.util.Optional;

/** Tells whose credentials a request carries. It runs on the event loop, so it must not block. */
@FunctionalInterface
public interface Authenticator {
    Optional<Principal> authenticate(HttpServerRequest request);
}

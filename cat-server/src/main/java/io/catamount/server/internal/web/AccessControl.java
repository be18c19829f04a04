package io.catamount.server.internal.web;

import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.Optional;

/** Decides who is calling and whether they may. It caches nothing and never blocks. */
public record AccessControl(Authenticator authenticator, AuditHook audit, ClusterHooks cluster) {
    private static final String BEARER = "Bearer ";
    private static final String CSRF_HEADER = "Catamount-CSRF";

    Optional<Principal> caller(HttpServerRequest request) {
        return cluster.forwardedFrom(request)
                .map(ClusterHooks.Origin::caller)
                .or(() -> authenticator.authenticate(request));
    }

    /** The socket's address, here or on the server that forwarded the request. Anybody can write X-Forwarded-For. */
    String address(HttpServerRequest request) {
        return cluster.forwardedFrom(request)
                .map(ClusterHooks.Origin::address)
                .orElseGet(() -> request.connection().remoteAddress().hostAddress());
    }

    /** Throws a {@link ProblemException} for those who may not. An open route ignores credentials, and has no caller. */
    Optional<Principal> admit(HttpServerRequest request, Access access) {
        Role least = access.leastRole;
        if (least == null) {
            return Optional.empty();
        }
        Principal caller = caller(request).orElseThrow(() -> challenge(request));
        if (!caller.role().includes(least)) {
            throw new ProblemException(
                    403,
                    "role",
                    "This needs the role " + least.label() + ", and yours is "
                            + caller.role().label() + ".");
        }
        checkCsrf(request, caller);
        return Optional.of(caller);
    }

    public static void checkCsrf(HttpServerRequest request, Principal caller) {
        Principal.Session session = caller.session();
        boolean reads =
                request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
        if (session != null && !reads && !session.hasCsrfToken(String.valueOf(request.getHeader(CSRF_HEADER)))) {
            throw new ProblemException(
                    403,
                    "csrf",
                    "A change made with a cookie needs the header " + CSRF_HEADER
                            + ", with the csrfToken of /session. In the console, reload the page.");
        }
    }

    public static Optional<String> bearerToken(HttpServerRequest request) {
        return Optional.ofNullable(request.getHeader("Authorization"))
                .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .map(header -> header.substring(BEARER.length()).strip());
    }

    static ProblemException challenge(HttpServerRequest request) {
        return new ProblemException(
                401,
                bearerToken(request).isPresent()
                        ? "The token is not this server's. It may have been revoked."
                        : "Sign in, or send the header \"Authorization: Bearer <token>\". The server's log says where"
                                + " its token is.");
    }
}

package io.catamount.server.internal.web;

import io.catamount.consumer.internal.access.Restriction;
import io.catamount.consumer.internal.access.Teams;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.Optional;
import java.util.function.Supplier;

/** Decides who is calling and whether they may. It caches nothing and never blocks. */
public record AccessControl(
        Authenticator authenticator,
        AuditHook audit,
        ClusterHooks cluster,
        Supplier<Teams> teams,
        TrustedProxies proxies) {
    private static final String BEARER = "Bearer ";
    private static final String CSRF_HEADER = "Catamount-CSRF";

    Optional<Principal> caller(HttpServerRequest request) {
        return cluster.forwardedFrom(request)
                .map(ClusterHooks.Origin::caller)
                .or(() -> authenticator.authenticate(request));
    }

    /** As this server sees it, or the one that forwarded the request. */
    String address(HttpServerRequest request) {
        return cluster.forwardedFrom(request)
                .map(ClusterHooks.Origin::address)
                .orElseGet(() -> proxies.callerOf(
                        request.connection().remoteAddress().hostAddress(),
                        request.headers().getAll("X-Forwarded-For")));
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
        // A team's services can change, so a team that has them all does not make its members administrators of
        // everything.
        if (access.needsAllServices()
                && !(access == Access.ADMIN
                        ? caller.restriction().equals(Restriction.NONE)
                        : caller.restriction().among(teams.get()).isAll())) {
            throw new ProblemException(403, "services", "This concerns all services, and you are held to some.");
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
                        ? "The token is not this server's. It may have been revoked, or have expired."
                        : "Sign in, or send the header \"Authorization: Bearer <token>\". The server's log says where"
                                + " its token is.");
    }
}

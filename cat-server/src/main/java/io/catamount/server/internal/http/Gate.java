package io.catamount.server.internal.http;

import io.catamount.server.internal.accounts.Accounts;
import io.catamount.server.internal.accounts.Caller;
import io.catamount.server.internal.accounts.Role;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.Optional;

/** Tells who is calling, and whether they may. It asks afresh each time, and never waits. */
public final class Gate {
    private static final String BEARER = "Bearer ";
    private static final String CSRF_HEADER = "Catamount-CSRF";

    final Accounts accounts;
    final Cookie sessionCookie;
    final Cookie browserCookie;

    /** Browsers share a host's cookies among its ports, so each server needs a name of its own for them. */
    public Gate(Accounts accounts, String cookieName) {
        this.accounts = accounts;
        this.sessionCookie = new Cookie(cookieName);
        this.browserCookie = new Cookie(cookieName + "-browser");
    }

    /** A proxy may add an Authorization header of its own, so one that is not ours does not hide the cookie. */
    Optional<Caller> caller(HttpServerRequest request) {
        return bearer(request).flatMap(accounts.tokens()::withSecret).or(() -> signedIn(request));
    }

    Optional<Caller> signedIn(HttpServerRequest request) {
        return sessionCookie.values(request).stream()
                .flatMap(secret -> accounts.users().withSession(secret).stream())
                .findFirst();
    }

    static Optional<String> bearer(HttpServerRequest request) {
        return Optional.ofNullable(request.getHeader("Authorization"))
                .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .map(header -> header.substring(BEARER.length()).strip());
    }

    /** Throws a {@link Problem} for those who may not. An open route looks at no credentials, and has no caller. */
    Optional<Caller> admit(HttpServerRequest request, Access access) {
        Role least = access.leastRole;
        if (least == null) {
            return Optional.empty();
        }
        Caller caller = caller(request).orElseThrow(() -> challenge(request));
        if (!caller.role().includes(least)) {
            throw new Problem(
                    403,
                    "role",
                    "This needs the role " + least.label() + ", and yours is "
                            + caller.role().label() + ".");
        }
        checkCsrf(request, caller);
        return Optional.of(caller);
    }

    static void checkCsrf(HttpServerRequest request, Caller caller) {
        Caller.Session session = caller.session();
        boolean reads =
                request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
        if (session != null && !reads && !session.hasCsrfToken(String.valueOf(request.getHeader(CSRF_HEADER)))) {
            throw new Problem(
                    403,
                    "csrf",
                    "A change made with a cookie needs the header " + CSRF_HEADER
                            + ", with the csrfToken of /session. In the console, reload the page.");
        }
    }

    static Problem challenge(HttpServerRequest request) {
        return new Problem(
                401,
                bearer(request).isPresent()
                        ? "The token is not this server's. It may have been revoked."
                        : "Sign in, or send the header \"Authorization: Bearer <token>\". The server's log says where"
                                + " its token is.");
    }
}

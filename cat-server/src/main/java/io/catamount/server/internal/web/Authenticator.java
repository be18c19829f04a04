package io.catamount.server.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.server.internal.accounts.AccountService;
import io.catamount.server.internal.accounts.Principal;
import io.catamount.server.internal.accounts.Role;
import io.catamount.server.internal.accounts.SessionCookie;
import io.catamount.server.internal.cluster.PeerClient;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Optional;

/** Tells who is calling, and whether they may. It asks afresh each time, and never waits. */
public final class Authenticator {
    private static final String BEARER = "Bearer ";
    private static final String CSRF_HEADER = "Catamount-CSRF";

    private static final String CALLER_HEADER = "Catamount-Caller";

    public final AccountService accounts;
    public final SessionCookie sessionCookie;
    public final SessionCookie browserCookie;
    private final Optional<String> peerSecret;

    /** Browsers share a host's cookies among its ports, so each server needs a name of its own for them. */
    public Authenticator(AccountService accounts, String cookieName, Optional<String> peerSecret) {
        this.peerSecret = peerSecret;
        this.accounts = accounts;
        this.sessionCookie = new SessionCookie(cookieName);
        this.browserCookie = new SessionCookie(cookieName + "-browser");
    }

    /** A proxy may add an Authorization header of its own, so one that is not ours does not hide the cookie. */
    Optional<Principal> caller(HttpServerRequest request) {
        return vouched(request)
                .map(words -> new Principal(URLDecoder.decode(words[2], UTF_8), Role.valueOf(words[0]), null))
                .or(() -> bearer(request).flatMap(accounts.tokens()::withSecret))
                .or(() -> signedIn(request));
    }

    public boolean isPeer(HttpServerRequest request) {
        String shown = request.getHeader(PeerClient.SECRET_HEADER);
        return shown != null
                && peerSecret.isPresent()
                && MessageDigest.isEqual(shown.getBytes(UTF_8), peerSecret.get().getBytes(UTF_8));
    }

    /** The headers with which another server of the cluster takes this one's word for who is calling. */
    public Map<String, String> vouchFor(Principal caller, HttpServerRequest request) {
        return Map.of(
                CALLER_HEADER, caller.role() + " " + address(request) + " " + URLEncoder.encode(caller.name(), UTF_8));
    }

    private Optional<String[]> vouched(HttpServerRequest request) {
        return Optional.ofNullable(request.getHeader(CALLER_HEADER))
                .filter(header -> isPeer(request))
                .map(header -> header.split(" ", 3));
    }

    /** The socket's, here or on the server that vouches. Anybody can write X-Forwarded-For. */
    String address(HttpServerRequest request) {
        return vouched(request)
                .map(words -> words[1])
                .orElseGet(() -> request.connection().remoteAddress().hostAddress());
    }

    public Optional<Principal> signedIn(HttpServerRequest request) {
        return sessionCookie.values(request).stream()
                .flatMap(secret -> accounts.users().withSession(secret).stream())
                .findFirst();
    }

    static Optional<String> bearer(HttpServerRequest request) {
        return Optional.ofNullable(request.getHeader("Authorization"))
                .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .map(header -> header.substring(BEARER.length()).strip());
    }

    /** Throws a {@link ProblemException} for those who may not. An open route looks at no credentials, and has no caller. */
    public Optional<Principal> admit(HttpServerRequest request, Access access) {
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

    static ProblemException challenge(HttpServerRequest request) {
        return new ProblemException(
                401,
                bearer(request).isPresent()
                        ? "The token is not this server's. It may have been revoked."
                        : "Sign in, or send the header \"Authorization: Bearer <token>\". The server's log says where"
                                + " its token is.");
    }
}

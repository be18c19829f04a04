package io.catamount.server.internal.accounts;

import static io.catamount.server.internal.web.Access.OPEN;

import io.catamount.common.internal.input.Doc;
import io.catamount.common.time.Clock;
import io.catamount.server.internal.web.AccessControl;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.Principal;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.Role;
import io.catamount.server.internal.web.RouteRegistry;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code /session} and {@code /setup}. They are outside {@code /api}, where nothing answers without credentials. */
final class SessionApi implements Api {
    private static final Duration BROWSER_MARK_LIFE = Duration.ofDays(365);

    private record SignIn(
            Optional<String> name,
            @Doc(schema = "format: password") Optional<String> password,
            Optional<String> code) {}

    private record Setup(
            @Doc("From the link in the server's log.") String code,
            @Doc(schema = UserApi.NAME) String name,
            @Doc(schema = UserApi.PASSWORD) String password) {}

    @Doc(name = "Session", value = "The session, and what the console needs to know without one.")
    private record SessionAnswer(
            @Nullable SessionUser user,
            @Doc("For the header Catamount-CSRF.") @Nullable String csrfToken,
            @Doc("Whether there is no user yet.") boolean needsSetup,
            boolean demo,
            @Doc(Doc.TIME) long now) {}

    private record SessionUser(String name, Role role) {}

    private final UserRepository users;
    private final LoginService login;
    private final AuditLog audit;
    private final SessionCookie sessionCookie;
    private final SessionCookie browserCookie;
    private final Clock clock;

    /** Browsers share a host's cookies among its ports, so each server needs a name of its own for them. */
    SessionApi(AccountService accounts, String cookieName, Clock clock) {
        this.users = accounts.users();
        this.login = accounts.login();
        this.audit = accounts.audit();
        this.sessionCookie = new SessionCookie(cookieName);
        this.browserCookie = new SessionCookie(cookieName + "-browser");
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/session", OPEN, "session", "Who the cookie belongs to, if anybody")
                .on(HandlerPool.EVENT_LOOP)
                .answer(SessionAnswer.class, request -> describe(request, signedIn(request.request())));
        routes.post("/session", OPEN, "signIn", "Signs in, and sets the cookie")
                .describe(
                        "Give a name and a password, or only the code of the demo's link. A 429 has the header Retry-After.")
                .answer(SignIn.class, SessionAnswer.class, (request, body) -> begin(request, signIn(request, body)));
        routes.delete("/session", OPEN, "signOut", "Ends the cookie's session, if it has one")
                .extend("security: [{}, {session: []}]")
                .returns("There is no session now.")
                .run(this::signOut);
        routes.post("/setup", OPEN, "setUp", "Creates the first administrator and signs in, while there is no user")
                .answer(Setup.class, SessionAnswer.class, this::setUp);
    }

    Optional<Principal> signedIn(HttpServerRequest request) {
        return sessionCookie.values(request).stream()
                .flatMap(secret -> users.withSession(secret).stream())
                .findFirst();
    }

    private SessionAnswer setUp(ApiRequest request, Setup body) {
        return begin(request, login.setUp(body.code(), body.name(), body.password(), request.address()));
    }

    private String signIn(ApiRequest request, SignIn body) {
        if (body.code().isPresent() && body.name().isEmpty() && body.password().isEmpty()) {
            return login.enterDemo(body.code().get(), request.address());
        }
        if (body.code().isPresent() || body.name().isEmpty() || body.password().isEmpty()) {
            throw new ProblemException(
                    400, "Give both \"name\" and \"password\", or only the \"code\" of the demo's link.");
        }
        return login.signIn(
                body.name().get(), body.password().get(), request.address(), browserCookie.values(request.request()));
    }

    private SessionAnswer begin(ApiRequest request, String secret) {
        sessionCookie.set(request.request(), secret, UserRepository.SESSION_LIFE);
        return describe(request, users.withSession(secret));
    }

    private void signOut(ApiRequest request) {
        signedIn(request.request()).ifPresent(caller -> {
            AccessControl.checkCsrf(request.request(), caller);
            sessionCookie.clear(request.request());
            Optional.ofNullable(caller.session()).ifPresent(users::endSession);
            audit.record(AuditLog.Trail.OWN_ACCOUNT, caller.name(), request.address(), "session.end", "", "");
        });
    }

    /** It also renews the browser's mark, which changes with the password. */
    private SessionAnswer describe(ApiRequest request, Optional<Principal> caller) {
        caller.flatMap(user -> login.browserMark(user.name()))
                .ifPresent(mark -> browserCookie.set(request.request(), mark, BROWSER_MARK_LIFE));
        return new SessionAnswer(
                caller.map(user -> new SessionUser(user.name(), user.role())).orElse(null),
                caller.map(Principal::session).map(Principal.Session::csrfToken).orElse(null),
                login.needsSetup(),
                login.isDemo(),
                clock.millis());
    }
}

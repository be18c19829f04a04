package io.catamount.server.internal.accounts;

import static io.catamount.server.internal.web.Access.OPEN;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.Restriction;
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
import java.util.List;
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
            @Doc("Whether there is no local user yet.") boolean needsSetup,

            @Doc("The ways to sign in beside local passwords: oidc, ldap or both.")
            List<String> providers,

            boolean demo,
            @Doc(Doc.TIME) long now) {}

    private record SessionUser(
            String name,
            Role role,
            @JsonUnwrapped Restriction restriction,
            @Doc("Whether they see every service.") boolean allServices,
            boolean local) {}

    private final UserRepository users;
    private final LoginService login;
    private final AuditLog audit;
    private final SessionCookie sessionCookie;
    private final SessionCookie browserCookie;
    private final Providers providers;
    private final Clock clock;

    /** Browsers share a host's cookies among its ports, so each server needs a name of its own for them. */
    SessionApi(AccountService accounts, Providers providers, String cookieName, Clock clock) {
        this.providers = providers;
        this.users = accounts.users();
        this.login = accounts.login();
        this.audit = accounts.audit();
        this.sessionCookie = new SessionCookie(cookieName);
        this.browserCookie = new SessionCookie(cookieName + "-browser");
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        providers
                .oidc()
                .ifPresent(provider -> new OidcApi(
                                provider,
                                providers.login(),
                                sessionCookie,
                                new SessionCookie(sessionCookie.name() + "-oidc"))
                        .mount(routes));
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
        String name = body.name().get();
        List<String> marks = browserCookie.values(request.request());
        // A local user never depends on the directory.
        return providers
                .ldap()
                .filter(directory -> users.find(name).filter(User::isLocal).isEmpty())
                .map(directory -> providers
                        .login()
                        .signIn(
                                login.ask(directory, name, body.password().get(), request.address(), marks),
                                request.address()))
                .orElseGet(() -> login.signIn(name, body.password().get(), request.address(), marks));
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
                caller.map(user -> new SessionUser(
                                user.name(),
                                user.role(),
                                user.restriction(),
                                user.restriction().among(request.teams()).isAll(),
                                users.find(user.name()).filter(User::isLocal).isPresent()))
                        .orElse(null),
                caller.map(Principal::session).map(Principal.Session::csrfToken).orElse(null),
                login.needsSetup(),
                providers.names(),
                login.isDemo(),
                clock.millis());
    }
}

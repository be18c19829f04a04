package io.catamount.server.internal.accounts;

import io.catamount.common.time.Clock;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.Authenticator;
import io.catamount.server.internal.web.ChangeRequest;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.Optional;

/** {@code /session} and {@code /setup}. They are outside {@code /api}, where nothing answers without credentials. */
public final class SessionApi implements Api {
    private static final Duration BROWSER_MARK_LIFE = Duration.ofDays(365);

    private record SignIn(Optional<String> name, Optional<String> password, Optional<String> code) {}

    private record Setup(String code, String name, String password) {}

    private final Authenticator gate;
    private final UserRepository users;
    private final LoginService entrance;
    private final Clock clock;

    public SessionApi(Authenticator gate, Clock clock) {
        this.gate = gate;
        this.users = gate.accounts.users();
        this.entrance = gate.accounts.entrance();
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get(
                "/session",
                Access.OPEN,
                call -> describe(call.request(), gate.signedIn(call.request())).send(call.response()));
        routes.post("/session", Access.OPEN, SignIn.class, (change, body) -> begin(change, signIn(change, body)));
        routes.delete("/session", Access.OPEN, this::signOut);
        routes.post(
                "/setup",
                Access.OPEN,
                Setup.class,
                (change, body) ->
                        begin(change, entrance.setUp(body.code(), body.name(), body.password(), change.address())));
    }

    private String signIn(ChangeRequest change, SignIn body) {
        if (body.code().isPresent() && body.name().isEmpty() && body.password().isEmpty()) {
            return entrance.enterDemo(body.code().get(), change.address());
        }
        if (body.code().isPresent() || body.name().isEmpty() || body.password().isEmpty()) {
            throw new ProblemException(
                    400, "Give both \"name\" and \"password\", or only the \"code\" of the demo's link.");
        }
        return entrance.signIn(
                body.name().get(),
                body.password().get(),
                change.address(),
                gate.browserCookie.values(change.request()));
    }

    private Json begin(ChangeRequest change, String secret) {
        gate.sessionCookie.set(change.request(), secret, UserRepository.SESSION_LIFE);
        return describe(change.request(), users.withSession(secret));
    }

    private Response signOut(ChangeRequest change) {
        gate.signedIn(change.request()).ifPresent(caller -> {
            Authenticator.checkCsrf(change.request(), caller);
            gate.sessionCookie.clear(change.request());
            Optional.ofNullable(caller.session()).ifPresent(users::endSession);
            gate.accounts
                    .audit()
                    .record(AuditLog.Trail.OWN_ACCOUNT, caller.name(), change.address(), "session.end", "", "");
        });
        return Response.noContent();
    }

    /** It also renews the browser's mark, which changes with the password. */
    private Json describe(HttpServerRequest request, Optional<Principal> caller) {
        caller.flatMap(user -> entrance.browserMark(user.name()))
                .ifPresent(mark -> gate.browserCookie.set(request, mark, BROWSER_MARK_LIFE));
        return new Json()
                .with("user", caller.map(SessionApi::describe).orElse(null))
                .with(
                        "csrfToken",
                        caller.map(Principal::session)
                                .map(Principal.Session::csrfToken)
                                .orElse(null))
                .with("needsSetup", entrance.needsSetup())
                .with("demo", entrance.isDemo())
                .with("now", clock.millis());
    }

    private static Json describe(Principal user) {
        return new Json().with("name", user.name()).with("role", user.role().label());
    }
}

package io.catamount.server.internal.http;

import io.catamount.common.time.Clock;
import io.catamount.server.internal.accounts.Audit;
import io.catamount.server.internal.accounts.Caller;
import io.catamount.server.internal.accounts.Entrance;
import io.catamount.server.internal.accounts.Users;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.Optional;

/** {@code /session} and {@code /setup}. They are outside {@code /api}, where nothing answers without credentials. */
public final class SessionApi extends Api {
    private static final Duration BROWSER_MARK_LIFE = Duration.ofDays(365);

    private record SignIn(Optional<String> name, Optional<String> password, Optional<String> code) {}

    private record Setup(String code, String name, String password) {}

    private final Gate gate;
    private final Users users;
    private final Entrance entrance;
    private final Clock clock;

    public SessionApi(Gate gate, Clock clock) {
        this.gate = gate;
        this.users = gate.accounts.users();
        this.entrance = gate.accounts.entrance();
        this.clock = clock;
    }

    @Override
    void mount(Mount routes) {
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

    private String signIn(Change change, SignIn body) {
        if (body.code().isPresent() && body.name().isEmpty() && body.password().isEmpty()) {
            return entrance.enterDemo(body.code().get(), change.address());
        }
        if (body.code().isPresent() || body.name().isEmpty() || body.password().isEmpty()) {
            throw new Problem(400, "Give both \"name\" and \"password\", or only the \"code\" of the demo's link.");
        }
        return entrance.signIn(
                body.name().get(),
                body.password().get(),
                change.address(),
                gate.browserCookie.values(change.request()));
    }

    private Json begin(Change change, String secret) {
        gate.sessionCookie.set(change.request(), secret, Users.SESSION_LIFE);
        return describe(change.request(), users.withSession(secret));
    }

    private Reply signOut(Change change) {
        gate.signedIn(change.request()).ifPresent(caller -> {
            Gate.checkCsrf(change.request(), caller);
            gate.sessionCookie.clear(change.request());
            Optional.ofNullable(caller.session()).ifPresent(users::endSession);
            gate.accounts
                    .audit()
                    .record(Audit.Trail.OWN_ACCOUNT, caller.name(), change.address(), "session.end", "", "");
        });
        return Reply.noContent();
    }

    /** It also renews the browser's mark, which changes with the password. */
    private Json describe(HttpServerRequest request, Optional<Caller> caller) {
        caller.flatMap(user -> entrance.browserMark(user.name()))
                .ifPresent(mark -> gate.browserCookie.set(request, mark, BROWSER_MARK_LIFE));
        return new Json()
                .with("user", caller.map(SessionApi::describe).orElse(null))
                .with(
                        "csrfToken",
                        caller.map(Caller::session)
                                .map(Caller.Session::csrfToken)
                                .orElse(null))
                .with("needsSetup", entrance.needsSetup())
                .with("demo", entrance.isDemo())
                .with("now", clock.millis());
    }

    private static Json describe(Caller user) {
        return new Json().with("name", user.name()).with("role", user.role().label());
    }
}

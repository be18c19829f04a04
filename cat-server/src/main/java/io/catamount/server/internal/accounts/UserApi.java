package io.catamount.server.internal.accounts;

import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ChangeRequest;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RevisionCheck;
import io.catamount.server.internal.web.RouteRegistry;
import java.util.List;
import java.util.Optional;

/** {@code /api/v1/users} and {@code /api/v1/me/password}. */
public final class UserApi implements Api {
    private record NewUser(String name, Role role, String password) {}

    private record Edit(Optional<Role> role, Optional<String> password) {}

    private record OwnPassword(String current, String password) {}

    private final AccountService accounts;
    private final UserRepository users;

    public UserApi(AccountService accounts) {
        this.accounts = accounts;
        this.users = accounts.users();
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.query(
                "/api/v1/users",
                Access.ADMIN,
                call -> new Json()
                        .with(
                                "users",
                                users.all().stream().map(UserApi::describe).toList()));
        routes.post("/api/v1/users", Access.ADMIN, NewUser.class, this::add);
        routes.put("/api/v1/users/:name", Access.ADMIN, Edit.class, this::edit);
        routes.delete("/api/v1/users/:name", Access.ADMIN, this::remove);
        routes.put("/api/v1/me/password", Access.VIEWER, OwnPassword.class, this::changeOwnPassword);
    }

    private Response add(ChangeRequest change, NewUser body) {
        User user = users.add(body.name(), body.role(), body.password());
        change.audit("user.create", user.name(), user.role().label());
        return describe(user).withStatus(201);
    }

    private Response edit(ChangeRequest change, Edit body) {
        if (body.role().isEmpty() && body.password().isEmpty()) {
            throw new ProblemException(400, "Give \"role\", \"password\" or both.");
        }
        User before = unchangedUser(change);
        User user = users.change(
                before.name(),
                body.role().orElse(null),
                body.password().orElse(null),
                change.caller().session());
        if (user.role() != before.role()) {
            change.audit(
                    "user.role",
                    user.name(),
                    before.role().label() + " → " + user.role().label());
        }
        if (body.password().isPresent()) {
            change.audit("user.password", user.name(), "");
        }
        return describe(user);
    }

    private Response remove(ChangeRequest change) {
        User user = users.remove(unchangedUser(change).name());
        change.audit("user.remove", user.name(), user.role().label());
        return Response.noContent();
    }

    private Response changeOwnPassword(ChangeRequest change, OwnPassword body) {
        Principal me = change.caller();
        if (me.session() == null) {
            throw new ProblemException(400, "A token has no password. To set a user's, use /api/v1/users/{name}.");
        }
        accounts.entrance().checkPassword(me.name(), body.current(), change.address());
        users.change(me.name(), null, body.password(), me.session());
        accounts.audit()
                .record(AuditLog.Trail.OWN_ACCOUNT, me.name(), change.address(), "password.change", me.name(), "");
        return Response.noContent();
    }

    private User unchangedUser(ChangeRequest change) {
        String name = change.pathParam("name");
        RevisionCheck.check(change, users.find(name).map(UserApi::revisionOf).orElse(null));
        return users.named(name);
    }

    /** Signing in changes no revision. A new password does, and its hash's salt keeps the revision from telling it. */
    private static String revisionOf(User user) {
        return RevisionCheck.of(List.of(user.role(), user.passwordHash()));
    }

    private static Json describe(User user) {
        return new Json()
                .with("name", user.name())
                .with("role", user.role().label())
                .with("created", user.createdMillis())
                .with("revision", revisionOf(user));
    }
}

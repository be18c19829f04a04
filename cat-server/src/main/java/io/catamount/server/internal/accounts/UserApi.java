package io.catamount.server.internal.accounts;

import static io.catamount.server.internal.web.Access.ADMIN;
import static io.catamount.server.internal.web.Access.VIEWER;

import io.catamount.common.internal.input.Doc;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.Principal;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.RevisionCheck;
import io.catamount.server.internal.web.Role;
import io.catamount.server.internal.web.RouteRegistry;
import java.util.List;
import java.util.Optional;

/** {@code /api/v1/users} and {@code /api/v1/me/password}. */
final class UserApi implements Api {
    static final String NAME =
            "description: 'Letters, digits and . _ @ + -. Case is ignored.', minLength: 1, maxLength: 64";
    static final String PASSWORD = "format: password, minLength: 10, maxLength: 256";

    private record NewUser(
            @Doc(schema = NAME) String name,
            Role role,
            @Doc(schema = PASSWORD) String password) {}

    @Doc(schema = "minProperties: 1")
    private record UserEdit(
            Optional<Role> role, @Doc(schema = PASSWORD) Optional<String> password) {}

    private record OwnPassword(
            @Doc(schema = "format: password") String current,
            @Doc(schema = PASSWORD) String password) {}

    @Doc(name = "User")
    private record UserAnswer(
            String name,
            Role role,
            @Doc(Doc.TIME) long created,
            @Doc("Changes with the role and the password.") String revision) {
        static UserAnswer of(User user) {
            return new UserAnswer(user.name(), user.role(), user.createdMillis(), revisionOf(user));
        }
    }

    private record UserList(List<UserAnswer> users) {}

    private final AccountService accounts;
    private final UserRepository users;

    UserApi(AccountService accounts) {
        this.accounts = accounts;
        this.users = accounts.users();
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/api/v1/users", ADMIN, "users", "The users")
                .returns("By name.")
                .answer(UserList.class, request -> list());
        routes.post("/api/v1/users", ADMIN, "addUser", "Adds a user")
                .returns(201, "The user.")
                .answer(NewUser.class, UserAnswer.class, this::add);
        routes.put("/api/v1/users/:name", ADMIN, "changeUser", "Sets a user's role, password or both")
                .describe(
                        "A new password ends the user's sessions, but for the caller's own. The last admin must stay one.")
                .params(RevisionCheck.REVISION)
                .returns("The user.")
                .answer(UserEdit.class, UserAnswer.class, this::edit);
        routes.delete("/api/v1/users/:name", ADMIN, "removeUser", "Removes a user who is not the last admin")
                .params(RevisionCheck.REVISION)
                .returns("The user and their sessions are gone.")
                .run(this::remove);
        routes.put(
                        "/api/v1/me/password",
                        VIEWER,
                        "changeOwnPassword",
                        "Changes the password of the user who is signed in")
                .describe("A wrong current password is a 403 with the reason password.")
                .extend("security: [{session: []}]")
                .returns("The user's other sessions have ended.")
                .run(OwnPassword.class, this::changeOwnPassword);
    }

    private UserList list() {
        return new UserList(users.all().stream().map(UserAnswer::of).toList());
    }

    private UserAnswer add(ApiRequest request, NewUser body) {
        User user = users.add(body.name(), body.role(), body.password());
        request.audit("user.create", user.name(), user.role().label());
        return UserAnswer.of(user);
    }

    private UserAnswer edit(ApiRequest request, UserEdit body) {
        if (body.role().isEmpty() && body.password().isEmpty()) {
            throw new ProblemException(400, "Give \"role\", \"password\" or both.");
        }
        User before = unchangedUser(request);
        User user = users.change(
                before.name(),
                body.role().orElse(null),
                body.password().orElse(null),
                request.caller().session());
        if (user.role() != before.role()) {
            request.audit(
                    "user.role",
                    user.name(),
                    before.role().label() + " → " + user.role().label());
        }
        if (body.password().isPresent()) {
            request.audit("user.password", user.name(), "");
        }
        return UserAnswer.of(user);
    }

    private void remove(ApiRequest request) {
        User user = users.remove(unchangedUser(request).name());
        request.audit("user.remove", user.name(), user.role().label());
    }

    private void changeOwnPassword(ApiRequest request, OwnPassword body) {
        Principal me = request.caller();
        if (me.session() == null) {
            throw new ProblemException(400, "A token has no password. To set a user's, use /api/v1/users/{name}.");
        }
        accounts.login().checkPassword(me.name(), body.current(), request.address());
        users.change(me.name(), null, body.password(), me.session());
        accounts.audit()
                .record(AuditLog.Trail.OWN_ACCOUNT, me.name(), request.address(), "password.change", me.name(), "");
    }

    private User unchangedUser(ApiRequest request) {
        String name = request.pathParam("name");
        RevisionCheck.check(request, users.find(name).map(UserApi::revisionOf).orElse(null));
        return users.named(name);
    }

    /** Signing in changes no revision. A new password does, and its hash's salt keeps the revision from revealing it. */
    private static String revisionOf(User user) {
        return RevisionCheck.of(List.of(user.role(), user.passwordHash()));
    }
}

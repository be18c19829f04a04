package io.catamount.server.internal.accounts;

import static io.catamount.server.internal.web.Access.ADMIN;
import static io.catamount.server.internal.web.Access.VIEWER;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.common.internal.input.CommaSeparated;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.FieldChecks;
import io.catamount.consumer.internal.access.Restriction;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.Principal;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.RevisionCheck;
import io.catamount.server.internal.web.Role;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code /api/v1/users} and {@code /api/v1/me/password}. */
final class UserApi implements Api {
    static final String NAME =
            "description: 'Letters, digits and . _ @ + -. Case is ignored.', minLength: 1, maxLength: 64";
    static final String PASSWORD = "format: password, minLength: 10, maxLength: 256";

    private static final Param REVOKE = Param.flag("revokeTokens", "Also revokes the tokens that the user has made.")
            .byDefault(false);

    private record NewUser(
            @Doc(schema = NAME) String name,
            Role role,
            @Doc(schema = PASSWORD) String password,

            @CommaSeparated @Doc("Holds it to these teams' services.")
            Optional<List<String>> teams,

            @CommaSeparated @Doc("And to those that match these patterns of names, or of namespace/name.")
            Optional<List<String>> domains,

            @CommaSeparated @Doc("Narrows domains, or else all services.")
            Optional<List<String>> environments) {}

    @Doc(schema = "minProperties: 1")
    private record UserEdit(
            Optional<Role> role,
            @Doc(schema = PASSWORD) Optional<String> password,

            @Doc("Replaces what the user is held to. An empty one frees them.")
            Optional<Restriction> restriction) {}

    private record OwnPassword(
            @Doc(schema = "format: password") String current,
            @Doc(schema = PASSWORD) String password) {}

    @Doc(name = "User")
    private record UserAnswer(
            String name,
            Role role,
            @Doc(Doc.TIME) long created,
            @JsonUnwrapped Restriction restriction,

            @Doc("False for somebody who signs in through a provider.")
            boolean local,

            @Doc("The names of the tokens that they have made.")
            List<String> tokens,

            @Doc("Changes with the rights and the password.")
            String revision) {}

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
        routes.put("/api/v1/users/:name", ADMIN, "changeUser", "Sets a local user's role, services or password")
                .describe(
                        "A new password ends the user's sessions, but for the caller's own. The last admin must stay one.")
                .params(RevisionCheck.REVISION)
                .returns("The user.")
                .answer(UserEdit.class, UserAnswer.class, this::edit);
        routes.delete("/api/v1/users/:name", ADMIN, "removeUser", "Removes a user who is not the last admin")
                .params(RevisionCheck.REVISION, REVOKE)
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

    private UserAnswer describe(User user) {
        return new UserAnswer(
                user.name(),
                user.role(),
                user.createdMillis(),
                user.heldTo(),
                user.isLocal(),
                tokensOf(user).map(TokenRepository.Token::name).toList(),
                revisionOf(user));
    }

    private Stream<TokenRepository.Token> tokensOf(User user) {
        return accounts.tokens().all().stream()
                .filter(token -> token.createdBy().equals(user.name()));
    }

    private static void requirePerson(Role role) {
        FieldChecks.require(role != Role.INGEST, "role", "viewer, editor or admin. The role ingest is for tokens.");
    }

    private UserList list() {
        return new UserList(users.all().stream().map(this::describe).toList());
    }

    private UserAnswer add(ApiRequest request, NewUser body) {
        requirePerson(body.role());
        User user = users.add(
                body.name(),
                body.role(),
                body.password(),
                Restrictions.checked(body.teams(), body.domains(), body.environments(), request.teams()));
        request.audit("user.create", user.name(), Restrictions.describe(user.role(), user.heldTo()));
        return describe(user);
    }

    private UserAnswer edit(ApiRequest request, UserEdit body) {
        if (body.role().isEmpty()
                && body.password().isEmpty()
                && body.restriction().isEmpty()) {
            throw new ProblemException(400, "Give \"role\", \"password\" or \"restriction\".");
        }
        body.role().ifPresent(UserApi::requirePerson);
        User before = unchangedUser(request);
        User user = users.change(
                before.name(),
                body.role().orElse(null),
                body.restriction()
                        .map(given -> Restrictions.checked(
                                given.teams(), given.domains(), given.environments(), request.teams()))
                        .orElse(null),
                body.password().orElse(null),
                request.caller().session());
        if (user.role() != before.role() || !user.heldTo().equals(before.heldTo())) {
            request.audit(
                    "user.role",
                    user.name(),
                    Restrictions.describe(before.role(), before.heldTo()) + " → "
                            + Restrictions.describe(user.role(), user.heldTo()));
        }
        if (body.password().isPresent()) {
            request.audit("user.password", user.name(), "");
        }
        return describe(user);
    }

    private void remove(ApiRequest request) {
        boolean revokes =
                request.parameters().takeChoice(REVOKE.name(), "true", "false").equals(Optional.of("true"));
        User user = users.remove(unchangedUser(request).name());
        request.audit("user.remove", user.name(), user.role().label());
        tokensOf(user)
                .filter(token -> revokes)
                .forEach(token -> request.audit(
                        "token.revoke",
                        accounts.tokens().revoke(token.id()).name(),
                        token.role().label()));
    }

    private void changeOwnPassword(ApiRequest request, OwnPassword body) {
        Principal me = request.caller();
        if (me.session() == null) {
            throw new ProblemException(400, "A token has no password. To set a user's, use /api/v1/users/{name}.");
        }
        accounts.login().checkPassword(me.name(), body.current(), request.address());
        users.change(me.name(), null, null, body.password(), me.session());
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
        return RevisionCheck.of(List.of(Restrictions.describe(user.role(), user.heldTo()), user.passwordHash()));
    }
}

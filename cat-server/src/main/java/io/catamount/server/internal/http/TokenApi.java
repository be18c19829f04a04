package io.catamount.server.internal.http;

import io.catamount.server.internal.accounts.Role;
import io.catamount.server.internal.accounts.Tokens;

/** {@code /api/v1/tokens}. */
public final class TokenApi extends Api {
    private record NewToken(String name, Role role) {}

    private final Tokens tokens;

    public TokenApi(Tokens tokens) {
        this.tokens = tokens;
    }

    @Override
    void mount(Mount routes) {
        routes.query(
                "/api/v1/tokens",
                Access.ADMIN,
                call -> new Json()
                        .with(
                                "tokens",
                                tokens.all().stream().map(TokenApi::describe).toList()));
        routes.post("/api/v1/tokens", Access.ADMIN, NewToken.class, this::issue);
        routes.delete("/api/v1/tokens/:id", Access.ADMIN, this::revoke);
    }

    private Reply issue(Change change, NewToken body) {
        Tokens.Issued issued =
                tokens.issue(body.name(), body.role(), change.caller().name());
        change.audit("token.create", issued.token().name(), body.role().label());
        return describe(issued.token()).with("secret", issued.secret()).withStatus(201);
    }

    private Reply revoke(Change change) {
        Tokens.Token token = tokens.revoke(change.pathParam("id"));
        change.audit("token.revoke", token.name(), token.role().label());
        return Reply.noContent();
    }

    private static Json describe(Tokens.Token token) {
        return new Json()
                .with("id", token.id())
                .with("name", token.name())
                .with("role", token.role().label())
                .with("created", token.createdMillis())
                .with("createdBy", token.createdBy());
    }
}

package io.catamount.server.internal.accounts;

import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ChangeRequest;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;

/** {@code /api/v1/tokens}. */
public final class TokenApi implements Api {
    private record NewToken(String name, Role role) {}

    private final TokenRepository tokens;

    public TokenApi(TokenRepository tokens) {
        this.tokens = tokens;
    }

    @Override
    public void mount(RouteRegistry routes) {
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

    private Response issue(ChangeRequest change, NewToken body) {
        TokenRepository.Issued issued =
                tokens.issue(body.name(), body.role(), change.caller().name());
        change.audit("token.create", issued.token().name(), body.role().label());
        return describe(issued.token()).with("secret", issued.secret()).withStatus(201);
    }

    private Response revoke(ChangeRequest change) {
        TokenRepository.Token token = tokens.revoke(change.pathParam("id"));
        change.audit("token.revoke", token.name(), token.role().label());
        return Response.noContent();
    }

    private static Json describe(TokenRepository.Token token) {
        return new Json()
                .with("id", token.id())
                .with("name", token.name())
                .with("role", token.role().label())
                .with("created", token.createdMillis())
                .with("createdBy", token.createdBy());
    }
}

package io.catamount.server.internal.accounts;

import static io.catamount.server.internal.web.Access.ADMIN;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.common.internal.input.Doc;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.Role;
import io.catamount.server.internal.web.RouteRegistry;
import java.util.List;

/** {@code /api/v1/tokens}. */
final class TokenApi implements Api {
    private record NewToken(
            @Doc(schema = "minLength: 1, maxLength: 100") String name, Role role) {}

    @Doc(name = "Token")
    private record TokenAnswer(
            String id,
            String name,
            Role role,
            @Doc(Doc.TIME) long created,
            String createdBy) {
        static TokenAnswer of(TokenRepository.Token token) {
            return new TokenAnswer(token.id(), token.name(), token.role(), token.createdMillis(), token.createdBy());
        }
    }

    private record TokenList(List<TokenAnswer> tokens) {}

    private record IssuedToken(@JsonUnwrapped TokenAnswer token, String secret) {}

    private final TokenRepository tokens;

    TokenApi(TokenRepository tokens) {
        this.tokens = tokens;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/api/v1/tokens", ADMIN, "tokens", "The API tokens")
                .returns("By name. The admin token is not among them.")
                .answer(TokenList.class, request -> list());
        routes.post("/api/v1/tokens", ADMIN, "issueToken", "Makes an API token")
                .returns(201, "The only answer that has its secret.")
                .answer(NewToken.class, IssuedToken.class, this::issue);
        routes.delete("/api/v1/tokens/:id", ADMIN, "revokeToken", "Revokes an API token")
                .returns("It no longer works.")
                .run(this::revoke);
    }

    private TokenList list() {
        return new TokenList(tokens.all().stream().map(TokenAnswer::of).toList());
    }

    private IssuedToken issue(ApiRequest request, NewToken body) {
        TokenRepository.Issued issued =
                tokens.issue(body.name(), body.role(), request.caller().name());
        request.audit("token.create", issued.token().name(), body.role().label());
        return new IssuedToken(TokenAnswer.of(issued.token()), issued.secret());
    }

    private void revoke(ApiRequest request) {
        TokenRepository.Token token = tokens.revoke(request.pathParam("id"));
        request.audit("token.revoke", token.name(), token.role().label());
    }
}

package io.catamount.server.internal.accounts;

import static io.catamount.server.internal.web.Access.ADMIN;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.common.internal.input.CommaSeparated;
import io.catamount.common.internal.input.Doc;
import io.catamount.consumer.internal.access.Restriction;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.Role;
import io.catamount.server.internal.web.RouteRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code /api/v1/tokens}. */
final class TokenApi implements Api {
    private record NewToken(
            @Doc(schema = "minLength: 1, maxLength: 100") String name,
            Role role,

            @CommaSeparated @Doc("Holds it to these teams' services.")
            Optional<List<String>> teams,

            @CommaSeparated @Doc("And to those that match these patterns of names, or of namespace/name.")
            Optional<List<String>> domains,

            @CommaSeparated @Doc("Narrows domains, or else all services.")
            Optional<List<String>> environments,

            @Doc("By default never. " + Doc.TIME) Optional<Long> expires) {}

    @Doc(name = "Token")
    private record TokenAnswer(
            String id,
            String name,
            Role role,
            @Doc(Doc.TIME) long created,
            String createdBy,
            @JsonUnwrapped Restriction restriction,
            @Doc(Doc.TIME) Optional<Long> expires,
            @Doc("To the minute. " + Doc.TIME) Optional<Long> lastUsed) {
        static TokenAnswer of(TokenRepository.Token token, @Nullable Long lastUsed) {
            return new TokenAnswer(
                    token.id(),
                    token.name(),
                    token.role(),
                    token.createdMillis(),
                    token.createdBy(),
                    token.heldTo(),
                    token.expiresMillis(),
                    Optional.ofNullable(lastUsed));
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
        Map<String, Long> uses = tokens.lastUses();
        return new TokenList(tokens.all().stream()
                .map(token -> TokenAnswer.of(token, uses.get(token.id())))
                .toList());
    }

    private IssuedToken issue(ApiRequest request, NewToken body) {
        Restriction restriction =
                Restrictions.checked(body.teams(), body.domains(), body.environments(), request.teams());
        TokenRepository.Issued issued = tokens.issue(
                body.name(),
                body.role(),
                restriction,
                body.expires(),
                request.caller().name());
        request.audit("token.create", issued.token().name(), Restrictions.describe(body.role(), restriction));
        return new IssuedToken(TokenAnswer.of(issued.token(), null), issued.secret());
    }

    private void revoke(ApiRequest request) {
        TokenRepository.Token token = tokens.revoke(request.pathParam("id"));
        request.audit("token.revoke", token.name(), token.role().label());
    }
}

package io.catamount.server.internal.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.oauth2.sdk.GeneralException;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import java.io.IOException;
import java.text.ParseException;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The browser's way to an OpenID provider and back. Both routes are at the top, so that their cookies cover the console. */
record OidcApi(OidcProvider provider, ProviderLogin login, SessionCookie sessionCookie, SessionCookie flowCookie)
        implements Api {
    private static final Logger LOG = LoggerFactory.getLogger(OidcApi.class);
    private static final Duration FLOW_LIFE = Duration.ofMinutes(15);

    /** Only a fragment, so that a link cannot send anybody to another site. It must fit in a cookie. */
    private static final Pattern PAGE = Pattern.compile("#/[!-~]{0,2500}");

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/oidc-login", Access.OPEN, "oidcLogin", "Leads to the provider")
                .undocumented()
                .on(HandlerPool.PROVIDERS)
                .respond(this::begin);
        routes.get("/" + OidcProvider.CALLBACK, Access.OPEN, "oidcCallback", "Where the provider leads back to")
                .undocumented()
                .changing()
                .on(HandlerPool.PROVIDERS)
                .respond(this::finish);
    }

    private Response begin(ApiRequest request) {
        String secret = RandomSecrets.secret();
        String page = request.parameters()
                .take("page")
                .filter(PAGE.asMatchPredicate())
                .orElse("#/");
        try {
            Response away = redirect(provider.begin(secret).toString());
            flowCookie.set(
                    request.request(),
                    secret + "." + Base64.getUrlEncoder().withoutPadding().encodeToString(page.getBytes(UTF_8)),
                    FLOW_LIFE);
            return away;
        } catch (IOException | GeneralException e) {
            return unusable(e);
        }
    }

    private Response finish(ApiRequest request) {
        QueryParameters parameters = request.parameters();
        String state = parameters.take("state").orElse("");
        Optional<String[]> flow = flowCookie.values(request.request()).stream()
                .filter(value -> value.matches("\\w+\\.([\\w-]{4})*([\\w-]{2,3})?"))
                .map(value -> value.split("\\.", 2))
                .filter(parts -> RandomSecrets.same(state, OidcProvider.stateOf(parts[0])))
                .findFirst();
        if (flow.isEmpty()) {
            return refused("state");
        }
        flowCookie.clear(request.request());
        try {
            String code = parameters
                    .take("code")
                    .filter(text -> !text.isBlank())
                    .orElseThrow(() -> login.refuse(
                            "unknown user",
                            request.address(),
                            "denied",
                            "",
                            parameters.take("error").orElse("")));
            sessionCookie.set(
                    request.request(),
                    login.signIn(provider.finish(flow.get()[0], code), request.address()),
                    login.life());
            return redirect("./"
                    + Optional.of(new String(Base64.getUrlDecoder().decode(flow.get()[1]), UTF_8))
                            .filter(PAGE.asMatchPredicate())
                            .orElse("#/"));
        } catch (BadJOSEException e) {
            return refused(login.refuse("unknown user", request.address(), "token", "", String.valueOf(e.getMessage()))
                    .reason());
        } catch (ProblemException e) {
            return refused(e.reason());
        } catch (IOException | GeneralException | JOSEException | ParseException e) {
            return unusable(e);
        }
    }

    private static Response unusable(Exception cause) {
        LOG.warn("The OpenID provider cannot be used: {}", cause.toString());
        return refused("provider");
    }

    private static Response refused(String reason) {
        return redirect("./#/?refused=" + reason);
    }

    private static Response redirect(String location) {
        return Response.of("text/plain", new byte[0]).withStatus(302).withHeader("Location", location);
    }
}

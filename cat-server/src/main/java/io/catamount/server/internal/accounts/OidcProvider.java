package io.catamount.server.internal.accounts;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.UserInfoRequest;
import com.nimbusds.openid.connect.sdk.UserInfoResponse;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.claims.UserInfo;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.token.OIDCTokens;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * OpenID Connect's code flow, with PKCE. The state, the nonce and the verifier all derive from one secret in the browser's cookie, so
 * any server can finish what another began. Nothing is cached, so a provider that is down or changes its keys needs no care.
 */
record OidcProvider(Settings settings, SSLSocketFactory tls) {
    static final String CALLBACK = "oidc-callback";
    private static final int PATIENCE_MILLIS = 5_000;

    static String stateOf(String flowSecret) {
        return RandomSecrets.sign(flowSecret, "state");
    }

    private static Nonce nonceOf(String flowSecret) {
        return new Nonce(RandomSecrets.sign(flowSecret, "nonce"));
    }

    private static CodeVerifier verifierOf(String flowSecret) {
        return new CodeVerifier(RandomSecrets.sign(flowSecret, "verifier"));
    }

    /** Where to send the browser. */
    URI begin(String flowSecret) throws IOException, GeneralException {
        OIDCProviderMetadata provider = discover();
        Scope scope = new Scope("openid", "profile", "email");
        // Some providers give groups only under this scope, and others refuse a scope that they do not know.
        if (provider.getScopes() != null && provider.getScopes().contains("groups")) {
            scope.add("groups");
        }
        return new AuthenticationRequest.Builder(ResponseType.CODE, scope, client(), callback())
                .endpointURI(provider.getAuthorizationEndpointURI())
                .state(new State(stateOf(flowSecret)))
                .nonce(nonceOf(flowSecret))
                .codeChallenge(verifierOf(flowSecret), CodeChallengeMethod.S256)
                .build()
                .toURI();
    }

    /** Throws a {@link BadJOSEException} for a token that must not be believed. */
    ProviderIdentity finish(String flowSecret, String code)
            throws IOException, GeneralException, BadJOSEException, JOSEException, ParseException {
        OIDCProviderMetadata provider = discover();
        OIDCTokens tokens = redeem(
                provider, new AuthorizationCodeGrant(new AuthorizationCode(code), callback(), verifierOf(flowSecret)));
        JWKSet keys = JWKSet.parse(send(new HTTPRequest(HTTPRequest.Method.GET, provider.getJWKSetURI()))
                .getBodyAsJSONObject());
        IDTokenClaimsSet token = new IDTokenValidator(
                        provider.getIssuer(),
                        client(),
                        new JWSVerificationKeySelector<>(JWSAlgorithm.Family.SIGNATURE, new ImmutableJWKSet<>(keys)),
                        null)
                .validate(tokens.getIDToken(), nonceOf(flowSecret));

        Map<String, Object> claims = new HashMap<>(token.toJSONObject());
        if (groupsIn(claims) == null && provider.getUserInfoEndpointURI() != null) {
            UserInfoResponse more = UserInfoResponse.parse(send(
                    new UserInfoRequest(provider.getUserInfoEndpointURI(), tokens.getAccessToken()).toHTTPRequest()));
            UserInfo info = more.indicatesSuccess() ? more.toSuccessResponse().getUserInfo() : null;
            if (info != null && info.getSubject().equals(token.getSubject())) {
                info.toJSONObject().forEach(claims::putIfAbsent);
            }
        }
        Object groups = groupsIn(claims);
        return new ProviderIdentity(
                provider.getIssuer() + " " + token.getSubject(),
                String.valueOf(Stream.of("preferred_username", "email", "sub")
                        .map(claims::get)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow()),
                (groups instanceof List<?> several ? several.stream() : Stream.ofNullable(groups))
                        .map(String::valueOf)
                        .toList());
    }

    private OIDCTokens redeem(OIDCProviderMetadata provider, AuthorizationCodeGrant grant)
            throws IOException, GeneralException {
        String secret = settings.get(Setting.OIDC_CLIENT_SECRET);
        List<ClientAuthenticationMethod> methods = provider.getTokenEndpointAuthMethods();
        TokenRequest.Builder request = secret.isEmpty()
                ? new TokenRequest.Builder(provider.getTokenEndpointURI(), client(), grant)
                : new TokenRequest.Builder(
                        provider.getTokenEndpointURI(),
                        methods == null || methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC)
                                ? new ClientSecretBasic(client(), new Secret(secret))
                                : new ClientSecretPost(client(), new Secret(secret)),
                        grant);
        var answer = send(request.build().toHTTPRequest()).getBodyAsJSONObject();
        // The access token is used at once or never; the expiry that counts is the ID token's.
        answer.remove("expires_in");
        TokenResponse response = OIDCTokenResponseParser.parse(answer);
        if (!(response instanceof OIDCTokenResponse granted)
                || granted.getOIDCTokens().getIDToken() == null) {
            throw new GeneralException(
                    response.indicatesSuccess()
                            ? "it gave no ID token"
                            : "it refused the code: "
                                    + response.toErrorResponse()
                                            .getErrorObject()
                                            .toJSONObject());
        }
        return granted.getOIDCTokens();
    }

    /** A claim's own name may have dots, as Auth0's do. */
    private @Nullable Object groupsIn(Map<String, Object> claims) {
        String name = settings.get(Setting.OIDC_GROUPS_CLAIM);
        Object value = claims;
        for (String key : claims.containsKey(name) ? new String[] {name} : name.split("\\.", -1)) {
            value = value instanceof Map<?, ?> members ? members.get(key) : null;
        }
        return value;
    }

    /** It checks that the document names this issuer. */
    private OIDCProviderMetadata discover() throws IOException, GeneralException {
        return OIDCProviderMetadata.resolve(new Issuer(settings.get(Setting.OIDC_ISSUER)), this::configure);
    }

    private HTTPResponse send(HTTPRequest request) throws IOException {
        configure(request);
        return request.send();
    }

    private void configure(HTTPRequest request) {
        request.setConnectTimeout(PATIENCE_MILLIS);
        request.setReadTimeout(PATIENCE_MILLIS);
        request.setFollowRedirects(false);
        request.setSSLSocketFactory(tls);
    }

    private ClientID client() {
        return new ClientID(settings.get(Setting.OIDC_CLIENT_ID));
    }

    private URI callback() {
        return URI.create(settings.get(Setting.PUBLIC_URL) + CALLBACK);
    }
}

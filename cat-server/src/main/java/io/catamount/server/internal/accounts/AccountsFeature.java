package io.catamount.server.internal.accounts;

import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;
import io.catamount.server.internal.datadir.DataDirectory;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import io.catamount.server.internal.web.AccessControl;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ClusterHooks;
import io.catamount.server.internal.web.HttpListener;
import io.catamount.server.internal.web.Principal;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.TrustedProxies;
import io.netty.util.NetUtil;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Users, sessions, tokens and the audit log: their routes, and the authentication of every other route. */
public final class AccountsFeature implements Api {
    private static final Logger LOG = LoggerFactory.getLogger(AccountsFeature.class);

    public final AccountService accounts;

    private final Settings settings;
    private final DataDirectory directory;
    private final HttpListener http;
    private final SessionApi sessions;

    /** The secret is the one that a cluster's servers share, and is empty for a single server. */
    public AccountsFeature(
            Settings settings,
            DataDirectory directory,
            Store store,
            Optional<String> clusterSecret,
            HttpListener http,
            Clock clock)
            throws IOException {
        this.settings = settings;
        this.directory = directory;
        this.http = http;
        String token = settings.get(Setting.ADMIN_TOKEN);
        boolean demo = settings.get(Setting.DEMO);
        accounts = AccountService.open(
                store,
                token.isEmpty() ? directory.token() : token,
                demo,
                clusterSecret.map(secret -> new AccountService.ClusterIdentity(settings.node(), secret)),
                clock);
        // A demo's store is new at each start, and its cookies would pile up in the browser.
        String id = demo ? "demo-" + Integer.toHexString(directory.root().hashCode()) : accounts.id();
        sessions = new SessionApi(accounts, Providers.of(settings, accounts, clock), "catamount-" + id, clock);
    }

    @Override
    public void mount(RouteRegistry routes) {
        sessions.mount(routes);
        new UserApi(accounts).mount(routes);
        new TokenApi(accounts.tokens()).mount(routes);
        new TeamApi(accounts.teams(), accounts.users()).mount(routes);
        new AuditApi(accounts.audit()).mount(routes);
        routes.mapException(AccountException.class, (refusal, request) -> problemOf(refusal));
    }

    private static ProblemException problemOf(AccountException refusal) {
        String detail = String.valueOf(refusal.getMessage());
        return switch (refusal.kind()) {
            case WRONG_LOGIN -> new ProblemException(401, detail);
            case WRONG_PASSWORD -> new ProblemException(403, "password", detail).at("current");
            case WRONG_CODE -> new ProblemException(403, "code", detail);
            case UNKNOWN -> new ProblemException(404, detail);
            case TAKEN -> ProblemException.taken(detail);
            case LAST_ADMIN -> new ProblemException(409, "lastAdmin", detail);
            case CONFLICT -> new ProblemException(409, detail);
            case THROTTLED ->
                new ProblemException(429, detail).withHeader("Retry-After", Long.toString(refusal.retrySeconds()));
        };
    }

    public AccessControl accessControl(ClusterHooks cluster) {
        return new AccessControl(
                this::authenticate,
                (actor, address, action, target, detail) ->
                        accounts.audit().record(AuditLog.Trail.CHANGES, actor, address, action, target, detail),
                cluster,
                accounts.teams()::current,
                new TrustedProxies(settings.get(Setting.TRUSTED_PROXIES)));
    }

    /** A proxy may add an Authorization header of its own, so one that is not ours does not hide the cookie. */
    private Optional<Principal> authenticate(HttpServerRequest request) {
        return AccessControl.bearerToken(request)
                .flatMap(accounts.tokens()::withSecret)
                .or(() -> sessions.signedIn(request));
    }

    public Optional<String> signInLink() {
        return accounts.login().linkFragment().map(fragment -> consoleUrl() + fragment);
    }

    /** The console's address as others reach it, with a slash at its end. */
    public String consoleUrl() {
        if (!settings.get(Setting.PUBLIC_URL).isEmpty()) {
            return settings.get(Setting.PUBLIC_URL);
        }
        InetAddress host = settings.get(Setting.HOST);
        int port = http.httpsPort().orElse(http.port());
        return (http.httpsPort().isPresent() ? "https://" : "http://")
                + (host.isAnyLocalAddress()
                        ? "127.0.0.1:" + port
                        : NetUtil.toSocketAddressString(new InetSocketAddress(host, port)))
                + "/";
    }

    public void logHowToSignIn() {
        if (settings.get(Setting.ADMIN_TOKEN).isEmpty()) {
            LOG.info("The API's admin token is in {}", directory.tokenFile());
        }
        if (accounts.login().needsSetup()) {
            signInLink().ifPresent(link -> LOG.info("Nobody has an account yet. Create the administrator at {}", link));
        } else {
            LOG.info("The console is at {}", consoleUrl());
        }
    }
}

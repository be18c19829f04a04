package io.catamount.server.internal.bootstrap;

import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;
import io.catamount.server.internal.accounts.AccountService;
import io.catamount.server.internal.accounts.AuditApi;
import io.catamount.server.internal.accounts.SessionApi;
import io.catamount.server.internal.accounts.TokenApi;
import io.catamount.server.internal.accounts.UserApi;
import io.catamount.server.internal.console.ConsoleFiles;
import io.catamount.server.internal.datadir.DataDirectory;
import io.catamount.server.internal.operations.StateApi;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRouter;
import io.catamount.server.internal.web.Authenticator;
import io.catamount.server.internal.web.ClusterLink;
import io.catamount.server.internal.web.HttpListener;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The part of the {@link Wiring} that decides who is let in. */
public final class AccountsWiring {
    private static final Logger LOG = LoggerFactory.getLogger(AccountsWiring.class);

    private final Settings settings;
    private final DataDirectory directory;
    private final HttpListener http;
    private final Clock clock;
    private final Optional<ClusterLink> cluster;
    final AccountService accounts;

    AccountsWiring(
            Settings settings,
            DataDirectory directory,
            Store store,
            Optional<ClusterLink> cluster,
            HttpListener http,
            Clock clock)
            throws IOException {
        this.settings = settings;
        this.directory = directory;
        this.http = http;
        this.cluster = cluster;
        this.clock = clock;
        String token = settings.get(Setting.ADMIN_TOKEN);
        accounts = AccountService.open(
                store,
                token.isEmpty() ? directory.token() : token,
                settings.get(Setting.DEMO),
                peerSecret().map(secret -> new AccountService.Sharing(settings.node(), secret)),
                clock);
    }

    /** Puts the gate before these routes, and adds its own and the console's. */
    ApiRouter routes(StateApi state, List<Api> apis) {
        // A demo's store is new at each start, and its cookies would pile up in the browser.
        String id = accounts.entrance().isDemo()
                ? "demo-" + Integer.toHexString(directory.root().hashCode())
                : accounts.id();
        Authenticator gate = new Authenticator(accounts, "catamount-" + id, peerSecret());
        Stream<Api> own = Stream.of(
                new ConsoleFiles(),
                new SessionApi(gate, clock),
                new UserApi(accounts),
                new TokenApi(accounts.tokens()),
                new AuditApi(accounts.audit()));
        return new ApiRouter(gate, state, Stream.concat(own, apis.stream()).toList(), cluster);
    }

    private Optional<String> peerSecret() {
        return cluster.map(link -> link.peers().roster().secret());
    }

    public Optional<String> signInLink() {
        return accounts.entrance().linkFragment().map(fragment -> consoleUrl() + fragment);
    }

    /** As others reach it, with a slash at its end. */
    String consoleUrl() {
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

    void logHowToGetIn() {
        if (settings.get(Setting.ADMIN_TOKEN).isEmpty()) {
            LOG.info("The API's admin token is in {}", directory.tokenFile());
        }
        if (accounts.entrance().needsSetup()) {
            signInLink().ifPresent(link -> LOG.info("Nobody has an account yet. Create the administrator at {}", link));
        } else {
            LOG.info("The console is at {}", consoleUrl());
        }
    }
}

package io.catamount.demo;

import io.catamount.client.Catamount;
import io.catamount.client.CatamountBuilder;
import io.catamount.common.time.Clock;
import io.catamount.server.Server;
import io.catamount.server.StartupException;
import io.catamount.server.internal.settings.ParameterParser;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.SettingException;
import io.catamount.server.internal.settings.Settings;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What {@code bin/cat-server --demo} runs: the server, and a {@link Shop} that reports to it. */
public final class Demo {
    private static final int EXIT_FAILED = 1;
    private static final int EXIT_BAD_SETTING = 2;

    private final Settings settings;
    private final Server server;
    private final Shop shop;
    private volatile boolean stopping;

    private Demo(List<String> arguments, Settings settings) {
        this.settings = settings;
        // Queries are slow while a day's counts are unsaved, and the first minute is when they are looked at.
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putIfAbsent(Setting.CHECKPOINT_INTERVAL.variable(), "15s");
        this.server = new Server(arguments, environment, Clock.SYSTEM);
        this.shop = new Shop(this::clientSettings, Clock.SYSTEM);
    }

    public static void main(String[] arguments) throws InterruptedException {
        try {
            ParameterParser parameters = new ParameterParser(List.of(arguments), System.getenv());
            if (parameters.information("").isPresent()) {
                Server.main(arguments);
                return;
            }
            Settings settings = parameters.settings();
            if (!settings.get(Setting.DEMO)) {
                Server.main(arguments);
            } else if (settings.get(Setting.TLS_CERT).isPresent()) {
                throw new StartupException("the demo does not use TLS; leave out tls-cert");
            } else {
                new Demo(List.of(arguments), settings).run();
            }
        } catch (SettingException | StartupException e) {
            System.err.println("cat-server: " + String.valueOf(e.getMessage()).replaceAll("\\s*\\R\\s*", " "));
            System.exit(e instanceof SettingException ? EXIT_BAD_SETTING : EXIT_FAILED);
        }
    }

    private void run() throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "cat-shutdown"));
        try {
            server.start();
            System.out.println("Filling in the demo shop's last " + Shop.HISTORY.toHours() + " hours...");
            if (shop.open()) {
                DemoApiClient api = new DemoApiClient("http://" + host() + ":" + server.httpPort(), settings);
                api.awaitCounted();
                api.applyRules();
                invite();
            }
        } catch (RuntimeException e) {
            // A signal may take the server away at any point of the start.
            if (!stopping) {
                throw e;
            }
        }
        // Only a signal ends the process from here.
        Thread.currentThread().join();
    }

    private void invite() {
        System.out.printf("""

                  The demo is ready. Sign in at %s

                  Checkouts began to fail about %d minutes ago: the overview names that cause, a bad canary and a bad tenant.
                  Ctrl-C stops the demo.

                """, server.signInLink().orElseThrow(), StockLockIncident.AGE_AT_ORIGIN.toMinutes());
    }

    private void stop() {
        stopping = true;
        shop.close();
        server.close();
    }

    /** Leaves nothing to the server's sampling, or to variables that are meant for other clients. */
    private CatamountBuilder clientSettings() {
        return Catamount.builder()
                .servers(host() + ":" + server.port())
                .ingestToken(settings.get(Setting.INGEST_TOKEN))
                .tls(false)
                .clientSample(1)
                .memoryMb(64);
    }

    private String host() {
        InetAddress bound = settings.get(Setting.HOST);
        InetAddress address = bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound;
        return address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
    }
}

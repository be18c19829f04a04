package io.catamount.server;

import io.catamount.common.time.Clock;
import io.catamount.server.internal.accounts.AccountsFeature;
import io.catamount.server.internal.bootstrap.GcOverheadLimit;
import io.catamount.server.internal.bootstrap.Wiring;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.settings.ParameterParser;
import io.catamount.server.internal.settings.SettingException;
import io.catamount.server.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The Catamount server, from the command line or from code:
 *
 * <pre>{@code
 * try (Server server = new Server(List.of("--data-dir=/tmp/cat", "--port=0", "--http-port=0"), Map.of(), Clock.SYSTEM)) {
 *     server.start();
 *     // send to server.port(), query server.httpPort()
 * }
 * }</pre>
 */
public final class Server implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);
    private static final int EXIT_BAD_SETTING = 2;
    private static final int EXIT_FAILED = 1;

    /** The JVM's own, when it runs out of memory. */
    private static final int EXIT_HEAP_FULL = 3;

    private final Settings settings;
    private final Clock clock;
    private final ShutdownHook hook = new ShutdownHook();
    private @Nullable Wiring wiring;
    private @Nullable AccountsFeature login;
    private boolean used;

    /**
     * Checks the settings and starts nothing.
     *
     * @param arguments the flags that {@code bin/cat-server} takes
     * @param environment where to look for {@code CAT_*} variables
     * @throws StartupException if a setting is wrong
     */
    public Server(List<String> arguments, Map<String, String> environment, Clock clock) {
        this(parse(arguments, environment), clock);
    }

    private Server(Settings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
    }

    private static Settings parse(List<String> arguments, Map<String, String> environment) {
        try {
            return new ParameterParser(arguments, environment).settings();
        } catch (SettingException e) {
            throw new StartupException(describe(e), e);
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        int status = EXIT_BAD_SETTING;
        try {
            ParameterParser parameters = new ParameterParser(List.of(arguments), System.getenv());
            Optional<String> information = parameters.information(version());
            if (information.isPresent()) {
                System.out.println(information.get());
                return;
            }
            Server server = new Server(parameters.settings(), Clock.SYSTEM);
            status = EXIT_FAILED;
            Runtime.getRuntime().addShutdownHook(new Thread(server::close, "cat-shutdown"));
            server.start();
            haltWhenHeapIsFull();
        } catch (SettingException | StartupException e) {
            System.err.println("cat-server: " + String.valueOf(e.getMessage()).replaceAll("\\s*\\R\\s*", " "));
            System.exit(status);
        }
    }

    /** Otherwise only a signal ends the process. There is no heap for a shutdown, and the next start replays the log. */
    private static void haltWhenHeapIsFull() throws InterruptedException {
        GcOverheadLimit limit = GcOverheadLimit.ofSerialCollector(Clock.SYSTEM);
        do {
            Thread.sleep(GcOverheadLimit.INTERVAL.toMillis());
        } while (!limit.isExceeded());
        System.err.println("cat-server: the heap is full, and collecting it has taken most of a minute. Raise -Xmx.");
        Runtime.getRuntime().halt(EXIT_HEAP_FULL);
    }

    /**
     * Returns once its ports answer. The log may still be being replayed; {@code /readyz} tells.
     *
     * @throws StartupException if it cannot start, having undone what it did
     */
    public synchronized void start() {
        if (used) {
            throw new IllegalStateException("a server starts once, before it is closed");
        }
        used = true;
        try {
            Wiring parts = new Wiring(settings, version(), clock, hook);
            login = parts.start();
            wiring = parts;
        } catch (IOException | RuntimeException e) {
            hook.destroyAll().forEach(e::addSuppressed);
            throw new StartupException(describe(e), e);
        }
    }

    private static String describe(Exception e) {
        if (e instanceof AccessDeniedException) {
            return "no permission to use " + e.getMessage();
        }
        // A file system's exception often has only a path for its message.
        return e.getMessage() == null || e instanceof FileSystemException ? e.toString() : e.getMessage();
    }

    /** The port for CAT clients. */
    public int port() {
        return running().receiver.address().getPort();
    }

    public int httpPort() {
        return running().http.port();
    }

    /** Empty unless {@code https-port} is set. */
    public OptionalInt httpsPort() {
        return running().http.httpsPort();
    }

    /**
     * The link that creates the first administrator, for as long as there is no user. In a demo it is the link that signs
     * in. Either is a secret, and is valid only while this server runs.
     */
    public synchronized Optional<String> signInLink() {
        running();
        return Objects.requireNonNull(login).signInLink();
    }

    private synchronized Wiring running() {
        if (wiring == null) {
            throw new IllegalStateException("the server is not running");
        }
        return wiring;
    }

    /** Stops intake, drains, checkpoints and closes. It may be called at any time, and more than once. */
    @Override
    public synchronized void close() {
        used = true;
        List<Throwable> failures = hook.destroyAll();
        failures.forEach(failure -> LOG.error("A step of the shutdown failed: {}", failure.toString()));
        if (wiring != null && failures.isEmpty()) {
            LOG.info("Stopped. All that was received is saved.");
        }
        wiring = null;
    }

    private static String version() {
        return Objects.requireNonNullElse(Server.class.getPackage().getImplementationVersion(), "unreleased");
    }
}

package io.catamount.distribution;

import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tarball's {@code bin/cat-server --demo} on free ports, with its history counted. */
public final class DemoProcess implements AutoCloseable {
    /** The cause of the incident: a statement of this domain. */
    public static final String CAUSE_DOMAIN = "inventory";

    public static final String CAUSE_STATEMENT = "UPDATE stock SET reserved = reserved + ? WHERE product_id = ?";

    private static final Pattern LINK = Pattern.compile("http\\S+/#/enter\\?code=\\S+");

    private final ServerProcess server;
    private final String link;

    private DemoProcess(ServerProcess server, String link) {
        this.server = server;
        this.link = link;
    }

    /** Keeps its data in the folder, and returns once the link is printed. */
    public static DemoProcess start(Path folder, String... flags) throws IOException {
        ServerProcess server = ServerProcess.launch(
                Installation.shared(),
                folder.resolve("demo data"),
                Map.of("CAT_ADMIN_TOKEN", ServerProcess.TOKEN),
                Stream.concat(Stream.of("--demo"), Stream.of(flags)).toArray(String[]::new));
        try {
            Await.until(
                    server::output,
                    text -> LINK.matcher(text).find() || !server.handle().isAlive());
            Matcher link = LINK.matcher(server.output());
            if (!link.find()) {
                throw new AssertionError("the demo did not start:\n" + server.output());
            }
            return new DemoProcess(server, link.group());
        } catch (AssertionError e) {
            server.kill();
            throw e;
        }
    }

    /** The link that signs in. */
    public String link() {
        return link;
    }

    public int port() {
        return server.port();
    }

    public int httpPort() {
        return server.httpPort();
    }

    /** As an administrator. */
    public Api api() {
        return server.api();
    }

    public String output() {
        return server.output();
    }

    /** Sends SIGTERM and waits for the end. */
    void terminate() {
        server.terminate();
    }

    @Override
    public void close() {
        server.kill();
    }
}

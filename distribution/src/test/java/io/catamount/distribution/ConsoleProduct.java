package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.distribution.browser.Chromium;
import io.catamount.distribution.browser.Window;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;

/** What the browser tests of a plain server share. */
abstract class ConsoleProduct extends PackagedProduct {
    static final String PASSWORD = "correct horse 电池";

    /** For a server that lives for seconds, and whose passwords guard nothing. */
    private static final String JAVA_OPTIONS =
            "-Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms128m -Dcatamount.internal.bcryptCost=4";

    private ServerProcess ownServer;

    /** The caller closes it. */
    static ServerProcess startServer(Path data, String... flags) throws IOException {
        return ServerProcess.start(Installation.shared(), data, JAVA_OPTIONS, flags);
    }

    /** A server for this test alone. */
    ServerProcess startOwnServer(String... flags) throws IOException {
        ownServer = startServer(data, flags);
        return ownServer;
    }

    @AfterEach
    void killOwnServer() {
        if (ownServer != null) {
            ownServer.kill();
            System.out.print(ownServer.output());
        }
    }

    static Window asFirstAdministrator(ServerProcess server, Chromium.Screen screen) {
        return asFirstAdministrator(server, Chromium.open(screen));
    }

    /** Follows the link that a first start prints. */
    static Window asFirstAdministrator(ServerProcess server, Window window) {
        Pattern link = Pattern.compile("http://\\S+/#/setup\\?code=[\\w-]+");
        Matcher printed = link.matcher(
                Await.until(server::output, text -> link.matcher(text).find()));
        assertThat(printed.find()).isTrue();
        window.visit(printed.group()).assertFits("setup");
        enter(window, "root", PASSWORD);
        window.page.locator(".shell").waitFor();
        return window.settle();
    }

    static void enter(Window window, String name, String password) {
        window.page.locator("[name=name]").fill(name);
        window.page.locator("[name=password]").fill(password);
        window.page.keyboard().press("Enter");
    }

    static void deliver(ServerProcess server, List<byte[]> frames) throws IOException {
        long before = server.api().state().at("/trees/received").asLong();
        send(server, frames.size(), frames::get);
        server.api().awaitSettled(before + frames.size());
    }
}

package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.distribution.browser.Chromium;
import io.catamount.distribution.browser.Window;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the browser tests of a plain server share. */
abstract class ConsoleProduct extends PackagedProduct {
    static final String PASSWORD = "correct horse 电池";

    /** Follows the link that a first start prints. */
    static Window asFirstAdministrator(ServerProcess server, Chromium.Screen screen) {
        Pattern link = Pattern.compile("http://\\S+/#/setup\\?code=[\\w-]+");
        Matcher printed = link.matcher(
                Await.until(server::output, text -> link.matcher(text).find()));
        assertThat(printed.find()).isTrue();
        Window window = Chromium.open(screen).visit(printed.group());
        window.assertFits("setup");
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

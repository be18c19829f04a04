package io.catamount.client.internal.settings;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A server's host and port. */
public final class ServerAddress {
    private static final Pattern FORM = Pattern.compile("(?:\\[([0-9a-fA-F:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?");
    private static final int DEFAULT_PORT = 2280;

    public final String host;
    public final int port;

    private ServerAddress(String host, int port) {
        this.host = host;
        this.port = port;
    }

    /** Reads a list such as {@code a:2280, [::1]:2280, b}. */
    public static List<ServerAddress> parseAll(String text) {
        List<ServerAddress> endpoints = Pattern.compile("[,;\\s]+")
                .splitAsStream(text)
                .filter(item -> !item.isEmpty())
                .map(ServerAddress::parse)
                .collect(Collectors.toList());
        if (endpoints.isEmpty()) {
            throw new IllegalArgumentException("servers must name a server, and \"" + text + "\" does not");
        }
        return endpoints;
    }

    public static ServerAddress parse(String text) {
        Matcher form = FORM.matcher(text);
        int port = !form.matches() ? 0 : form.group(3) == null ? DEFAULT_PORT : Integer.parseInt(form.group(3));
        if (port < 1 || port > 65_535) {
            throw new IllegalArgumentException("servers must be host:port, not \"" + text + "\"");
        }
        return new ServerAddress(form.group(1) != null ? form.group(1) : form.group(2), port);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ServerAddress
                && host.equals(((ServerAddress) other).host)
                && port == ((ServerAddress) other).port;
    }

    @Override
    public int hashCode() {
        return host.hashCode() * 31 + port;
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}

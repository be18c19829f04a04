package io.catamount.server.internal.settings;

import io.catamount.common.internal.CidrRange;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the values of settings. A bad one throws {@link IllegalArgumentException} saying what was expected. */
final class ValueParsers {
    private static final Pattern ENDPOINT = Pattern.compile("([A-Za-z0-9._-]{1,253})(?::(\\d{1,5}))?");
    private static final Pattern BETWEEN_ITEMS = Pattern.compile("[,;\\n，；、]");
    private static final Pattern BASE_URL =
            Pattern.compile("((?i)https?://)([\\w.\\[\\]:-]+(?:/[\\w./~%-]*)?)(?:#.*)?");
    private static final int MAX_ENDPOINTS = 5;

    private ValueParsers() {}

    static Path path(String text) {
        require(!text.isEmpty(), "a path");
        return UserPaths.of(text).toAbsolutePath().normalize();
    }

    static Optional<Path> optionalPath(String text) {
        return text.isEmpty() ? Optional.empty() : Optional.of(path(text));
    }

    static InetAddress address(String text) {
        require(!text.isEmpty(), "an address");
        try {
            return InetAddress.getByName(text);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("an address, or a name that resolves to one", e);
        }
    }

    static CidrRange network(String text) {
        CidrRange range = CidrRange.parse(text, literal -> {
            // As an InetAddress, so that an IPv4 address in IPv6's notation matches the peers that have it.
            InetAddress address = NetUtil.createInetAddressFromIpAddressString(literal);
            return address == null ? null : address.getAddress();
        });
        if (range == null) {
            throw new IllegalArgumentException("networks or addresses, such as 10.0.0.0/8,192.0.2.7,fd00::/8");
        }
        return range;
    }

    /** Unresolved, with port 0 where none is given. */
    static List<InetSocketAddress> endpoints(String text) {
        List<InetSocketAddress> endpoints = new ArrayList<>();
        for (String item : items(text)) {
            Matcher endpoint = ENDPOINT.matcher(item);
            require(endpoint.matches(), "host names or IPv4 addresses, each with an optional :port");
            int port = endpoint.group(2) == null ? 0 : whole(1, 65_535).apply(endpoint.group(2));
            endpoints.add(InetSocketAddress.createUnresolved(endpoint.group(1), port));
        }
        // The C client keeps only the first 2 KB of the router's reply.
        require(endpoints.size() <= MAX_ENDPOINTS, "at most " + MAX_ENDPOINTS + " addresses");
        return endpoints;
    }

    /** Empty, or else text of this form. */
    static Function<String, String> matching(String form, String expected) {
        return text -> {
            require(text.isEmpty() || text.matches(form), expected);
            return text;
        };
    }

    static Function<String, Optional<Integer>> optionalWhole(int min, int max) {
        return text ->
                text.isEmpty() ? Optional.empty() : Optional.of(whole(min, max).apply(text));
    }

    static String brokers(String text) {
        require(
                items(text).stream().allMatch(item -> item.matches("([\\w.-]+|\\[[\\p{XDigit}:.]+]):\\d{1,5}")),
                "brokers such as kafka-1:9092,kafka-2:9092");
        return String.join(",", items(text));
    }

    static String token(String text) {
        require(text.matches("[!-~]{0,1024}"), "at most 1024 ASCII characters, with no spaces");
        return text;
    }

    static boolean yesOrNo(String text) {
        require(text.matches("(?i)true|false|yes|no|on|off|1|0"), "true or false");
        return text.matches("(?i)true|yes|on|1");
    }

    static Function<String, String> oneOf(String... choices) {
        return text -> {
            String choice = text.toLowerCase(Locale.ROOT);
            require(List.of(choices).contains(choice), String.join(" or ", choices));
            return choice;
        };
    }

    static Function<String, Integer> whole(int min, int max) {
        return text -> {
            long value = QuantityParser.whole(text);
            require(value >= min && value <= max, "a whole number from " + min + " to " + max);
            return (int) value;
        };
    }

    /** Empty, or ending in a slash. The address of any page of the console will do. */
    static String baseUrl(String text) {
        if (text.isEmpty()) {
            return text;
        }
        Matcher url = BASE_URL.matcher(text);
        require(url.matches(), "a URL such as https://monitor.example.com/catamount");
        return url.group(1).toLowerCase(Locale.ROOT)
                + url.group(2)
                + (url.group(2).endsWith("/") ? "" : "/");
    }

    /** Never 0: CAT's C client divides by the rate, and takes its application down. */
    static double rate(String text) {
        double rate = QuantityParser.share(text);
        require(rate >= 0.0001 && rate <= 1, "a rate from 0.0001 to 1, or from 0.01% to 100%");
        return rate;
    }

    static Map<String, Double> ratesByDomain(String text) {
        Map<String, Double> rates = new HashMap<>();
        for (String item : items(text)) {
            int split = item.lastIndexOf('=');
            require(split > 0, "pairs such as shop=0.1");
            Double earlier = rates.put(
                    item.substring(0, split).strip(),
                    rate(item.substring(split + 1).strip()));
            require(earlier == null, "each domain once");
        }
        return rates;
    }

    static Function<String, Long> size(String min, String max) {
        return text -> {
            long bytes = QuantityParser.bytes(text);
            require(
                    bytes >= QuantityParser.bytes(min) && bytes <= QuantityParser.bytes(max),
                    "a size with its unit, from " + min + " to " + max);
            return bytes;
        };
    }

    static Function<String, Duration> duration(String min, String max) {
        return text -> {
            long millis = QuantityParser.millis(text);
            require(
                    millis >= QuantityParser.millis(min) && millis <= QuantityParser.millis(max),
                    "a time from " + min + " to " + max + ", in ms, s, m, h, d or w");
            return Duration.ofMillis(millis);
        };
    }

    static List<String> items(String text) {
        return items(text, BETWEEN_ITEMS);
    }

    static List<String> items(String text, Pattern between) {
        return between.splitAsStream(text)
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    static void require(boolean condition, String expected) {
        if (!condition) {
            throw new IllegalArgumentException(expected);
        }
    }

    /** A later key may be short, as it may be an admin token that served as the key. */
    static List<String> secretKeys(String text) {
        List<String> keys = Stream.of(text.split("[,\\n]", -1))
                .map(String::strip)
                .filter(key -> !key.isEmpty())
                .toList();
        require(
                keys.isEmpty() || keys.get(0).length() >= 32,
                "32 characters or more, such as what \"openssl rand -hex 32\" prints");
        return keys;
    }

    static Map<String, String> rolesByGroup(String text) {
        Map<String, String> roles = new HashMap<>();
        for (String item : items(text)) {
            String[] pair = item.toLowerCase(Locale.ROOT).split("\\s*=\\s*", 2);
            require(
                    pair.length == 2 && pair[1].matches("viewer|editor|team-admin|admin"),
                    "pairs such as sre=admin, with viewer, editor, team-admin or admin");
            roles.put(pair[0], pair[1]);
        }
        return Map.copyOf(roles);
    }
}

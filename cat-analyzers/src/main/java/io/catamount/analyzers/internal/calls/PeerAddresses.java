package io.catamount.analyzers.internal.calls;

import io.catamount.common.internal.ConnectionStrings;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes apart the addresses that clients give for the other end of a call. */
final class PeerAddresses {
    private static final Pattern HOST_AND_PORT = Pattern.compile("\\[([^\\]]++)](?::\\d++)?|([^:]++):\\d++");
    private static final Pattern ORACLE_DESCRIPTION =
            Pattern.compile("(?i)\\(\\s*+(HOST|SERVICE_NAME|SID)\\s*+=\\s*+([^)\\s]++)");
    private static final Pattern NAMED_IN_PROPERTY =
            Pattern.compile("(?i)(?:^|[; ])(?:database(?:Name)?|dbname|Initial Catalog)=([^; ]++)");

    /** Either may be empty. Neither holds the user, password or options of a URL. */
    record Database(String name, String host) {}

    private PeerAddresses() {}

    /** The port is dropped, so that the address equals the host that the other end reports for itself. */
    private static String withoutPort(String address) {
        Matcher parts = HOST_AND_PORT.matcher(address);
        return !parts.matches() ? address : parts.group(1) != null ? parts.group(1) : parts.group(2);
    }

    /** The host in an address, which may be a whole URL. */
    static String host(String address) {
        String safe = ConnectionStrings.withoutSecrets(address);
        return safe.contains("://") ? database(safe).host() : withoutPort(safe);
    }

    /** Text that is no URL is taken as the database's name, less any login and options. */
    static Database database(String sent) {
        String url = ConnectionStrings.withoutSecrets(sent);
        if (url.startsWith("jdbc:oracle:")) {
            return oracle(sent, url.substring(url.indexOf('@') + 1));
        }
        Matcher property = NAMED_IN_PROPERTY.matcher(sent);
        String named = property.find() ? property.group(1) : null;
        String place = beforeOptions(url);
        int slashes = place.indexOf("://");
        if (slashes < 0) {
            return new Database(named != null ? named : place.replaceFirst("^jdbc:", ""), "");
        }
        place = place.substring(slashes + "://".length());
        int path = place.indexOf('/');
        String host = withoutPort((path < 0 ? place : place.substring(0, path)).split(",", 2)[0]);
        String name = named != null ? named : path < 0 ? "" : place.substring(path + 1);
        return new Database(name.isEmpty() ? host : name, host);
    }

    private static Database oracle(String sent, String target) {
        Map<String, String> described = new HashMap<>();
        ORACLE_DESCRIPTION
                .matcher(sent)
                .results()
                .forEach(pair ->
                        described.putIfAbsent(pair.group(1).equalsIgnoreCase("HOST") ? "host" : "name", pair.group(2)));
        if (!described.isEmpty()) {
            return new Database(described.getOrDefault("name", ""), described.getOrDefault("host", ""));
        }
        String place = beforeOptions(target).replaceFirst("^(?:tcps?:)?//", "");
        int name = Math.max(place.lastIndexOf('/'), place.lastIndexOf(':'));
        return new Database(place.substring(name + 1), withoutPort(place.substring(0, Math.max(0, name))));
    }

    private static String beforeOptions(String text) {
        return text.split("[?;]", 2)[0];
    }
}

package io.catamount.jdbc.internal;

import io.catamount.client.internal.bridge.SqlNames;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The database system, name and host in a JDBC URL. Every driver has its own place for a password, so nothing is cut out of
 * the URL: the name and the host are picked from it, and kept only if they are well formed.
 */
final class JdbcUrl {
    static final JdbcUrl UNKNOWN = new JdbcUrl("", null, null);

    private static final int MAX_URL_CHARS = 4_096;

    /** Drivers that wrap another put their own name first. */
    private static final Pattern SYSTEM =
            Pattern.compile("jdbc:(?:(?:p6spy|log4jdbc|otel|aws-wrapper|tc):)?([\\w-]++):");

    private static final Pattern QUOTED = Pattern.compile("\\{(?:[^}]|}})*+}?|\"[^\"]*+\"?");
    private static final Pattern OPTIONS = Pattern.compile("[?;:&,(][\\w.-]++=");
    private static final Pattern NAME_OPTION =
            Pattern.compile("(?i)(?:;database(?:Name)?|\\(\\s*+(?:SERVICE_NAME|SID))\\s*+=\\s*+([\\p{L}\\w.$-]++)");
    private static final Pattern HOST_OPTION =
            Pattern.compile("(?i)(?:;serverName|\\(\\s*+HOST)\\s*+=\\s*+([\\w.-]++)");
    private static final Pattern HOST =
            Pattern.compile("(?:\\[[\\p{XDigit}:.]++]|[\\w.-]++)(?::\\d++)?+(?=[/,:\\\\]|$)");
    private static final Pattern LAST_WORD = Pattern.compile("[/:\\\\]([\\p{L}\\w.$-]++)$");

    /** The driver's word in the URL, such as {@code mysql}. */
    final String system;

    final @Nullable String name;
    final @Nullable String host;

    private JdbcUrl(String system, @Nullable String name, @Nullable String host) {
        this.system = system;
        this.name = name;
        this.host = host;
    }

    static JdbcUrl parse(String url) {
        Matcher start = SYSTEM.matcher(url);
        if (url.length() > MAX_URL_CHARS || !start.lookingAt()) {
            return UNKNOWN;
        }
        String system = start.group(1).toLowerCase(Locale.ROOT);
        String rest = SqlNames.withoutLogin("jdbc:" + system + ":"
                        + QUOTED.matcher(url.substring(start.end())).replaceAll(""))
                .replaceFirst("^jdbc:(?:" + system + ":)?", "");
        String place = placeIn(rest);
        int slashes = place.indexOf("//");
        String host = found(HOST_OPTION, rest);
        if (slashes >= 0) {
            place = place.substring(slashes + 2);
            Matcher first = HOST.matcher(place);
            if (first.lookingAt()) {
                host = host != null ? host : first.group();
                // Further hosts, or an instance, may come before the path.
                place = place.substring(first.end()).replaceFirst("^[,\\\\][^/]*+", "");
            }
        }
        String name = found(NAME_OPTION, rest);
        name = name != null ? name : found(LAST_WORD, slashes >= 0 ? place : ":" + place);
        return new JdbcUrl(system, name == null && host == null ? system : name, host);
    }

    /** Without options. What follows Oracle's {@code @} is given two slashes, as other drivers have before a host. */
    private static String placeIn(String rest) {
        Matcher options = OPTIONS.matcher(rest);
        return rest.substring(0, options.find() ? options.start() : rest.length())
                .replaceFirst("[?;].*", "")
                .replaceFirst("^\\w*+:?@(?:(?:tcps?:)?//)?", "//");
    }

    private static @Nullable String found(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        return matcher.find() ? matcher.group(1) : null;
    }
}

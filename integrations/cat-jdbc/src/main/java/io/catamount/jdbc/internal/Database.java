package io.catamount.jdbc.internal;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a JDBC URL says of where it leads. Every driver has its own place for a password, so nothing is cut out of the
 * URL: the name and the host are picked from it, and kept only if they look like what they are.
 */
final class Database {
    static final Database UNKNOWN = new Database("", null, null);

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

    private Database(String system, @Nullable String name, @Nullable String host) {
        this.system = system;
        this.name = name;
        this.host = host;
    }

    static Database at(String url) {
        Matcher start = SYSTEM.matcher(url);
        if (url.length() > MAX_URL_CHARS || !start.lookingAt()) {
            return UNKNOWN;
        }
        String system = start.group(1).toLowerCase(Locale.ROOT);
        String rest = QUOTED.matcher(url.substring(start.end())).replaceAll("");
        String place = placeIn(rest, system);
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
        return new Database(system, name == null && host == null ? system : name, host);
    }

    /** Without options and login. What followed a login begins with two slashes. */
    private static String placeIn(String rest, String system) {
        boolean oracle = system.equals("oracle");
        Matcher options = OPTIONS.matcher(rest);
        int end = options.find() ? options.start() : rest.length();
        int login = rest.lastIndexOf('@', oracle ? rest.length() : end);
        if (login < 0) {
            // An @ further on is in an option, or ends a password that looks like one. Only a port can follow a host.
            boolean doubtful =
                    rest.indexOf('@') >= 0 && rest.substring(0, end).matches(".*//[^/:\\[]*+:(?!\\d++(?:[/,]|$)).*");
            return doubtful ? "" : rest.substring(0, end).replaceFirst("[?;].*", "");
        }
        return "//"
                + rest.substring(login + 1).replaceFirst("^(?:tcps?:)?//", "").replaceFirst("[?;(].*", "");
    }

    private static @Nullable String found(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        return matcher.find() ? matcher.group(1) : null;
    }
}

package io.catamount.consumer.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps passwords out of the names of databases and servers. */
public final class ConnectionStrings {
    private static final Pattern SCHEME = Pattern.compile("(?<oracle>jdbc:oracle:\\w++:)|[\\w+.:-]{1,64}://|jdbc:");
    private static final Pattern OPTION = Pattern.compile("(?:^|[?;&])[\\w .-]{1,64}+=");
    private static final Pattern ANY_PAIR = Pattern.compile("[?;&:,(\\s]?[\\w .-]{1,64}+=");
    private static final Pattern SECRET_OPTION =
            Pattern.compile("(?i)(?:pass|pwd|secret|token|key|credential)[\\w ]{0,32}+=");
    private static final Pattern USER_BEFORE_NO_PORT = Pattern.compile("([^/:\\[]*+):(?!\\d++(?:[/,]|$))");

    private static final Pattern SCHEME_OR_PORT = Pattern.compile("^jdbc:|://|:\\d++(?:[/,?;]|$)");

    private ConnectionStrings() {}

    /** Whether spans of this type are named by a connection string. */
    public static boolean isNameOf(String type) {
        return type.equals("SQL.Database") || type.endsWith(".server");
    }

    /** Whether a report's name may have been sent with secrets in it. With no type, only its looks can tell. */
    public static boolean mayHaveLostSecrets(@Nullable String type, String name) {
        return type == null ? SCHEME_OR_PORT.matcher(name).find() : isNameOf(type);
    }

    /** Drops a login before {@code @}, and all options if any may be a secret. Other text is returned as it is. */
    public static String withoutSecrets(String text) {
        Matcher scheme = SCHEME.matcher(text);
        boolean hasScheme = scheme.lookingAt();
        String start = hasScheme ? scheme.group() : "";
        String rest = text.substring(start.length());
        int options = indexOf(OPTION, rest);
        int at = rest.lastIndexOf('@', options);
        if (hasScheme && scheme.group("oracle") != null) {
            // With no @, all that follows is a login.
            return start + "@" + (at < 0 ? "" : withoutSecretOptions(rest.substring(at + 1)));
        }
        if (at >= 0 && (hasScheme || rest.lastIndexOf(':', at) >= 0 || rest.lastIndexOf('/', at) >= 0)) {
            return start + withoutSecretOptions(rest.substring(at + 1));
        }
        Matcher user = USER_BEFORE_NO_PORT.matcher(rest).region(0, options);
        // Either the @ is in an option or the option is in a password, so keep only what is safe both ways.
        return start
                + (rest.indexOf('@', options) >= 0 && user.lookingAt() ? user.group(1) : withoutSecretOptions(rest));
    }

    private static String withoutSecretOptions(String place) {
        int pairs = place.indexOf('=') < 0 ? place.length() : indexOf(ANY_PAIR, place);
        boolean secret = pairs < place.length()
                && (place.indexOf('@', pairs) >= 0
                        || SECRET_OPTION.matcher(place).find());
        return secret ? place.substring(0, pairs) : place;
    }

    private static int indexOf(Pattern pattern, String text) {
        Matcher found = pattern.matcher(text);
        return found.find() ? found.start() : text.length();
    }
}

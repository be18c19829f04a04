package io.catamount.common.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps passwords out of the names of databases and servers. */
public final class ConnectionStrings {
    private static final Pattern ANY_PAIR = Pattern.compile("[?;&:,(\\s]?[\\w .-]{1,64}+=");
    private static final Pattern SECRET_OPTION =
            Pattern.compile("(?i)(?:pass|pwd|secret|token|key|credential)[\\w ]{0,32}+=");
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
        String place = AddressCredentials.without(text);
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

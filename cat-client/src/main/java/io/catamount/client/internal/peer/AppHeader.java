package io.catamount.client.internal.peer;

import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** The header in which services tell each other their domains. */
public final class AppHeader {
    public static final String NAME = "X-CAT-APP";

    private static final int MAX_CHARS = 512;

    private AppHeader() {}

    public static String encode(String domain) {
        try {
            return URLEncoder.encode(domain, "UTF-8");
        } catch (UnsupportedEncodingException e) {
            throw new AssertionError(e);
        }
    }

    /** Null if the header is absent, empty, too long or malformed. */
    public static @Nullable String decode(@Nullable String value) {
        if (value == null || value.length() > MAX_CHARS) {
            return null;
        }
        try {
            String domain = URLDecoder.decode(value, "UTF-8").trim();
            return domain.isEmpty() || domain.chars().anyMatch(Character::isISOControl) ? null : domain;
        } catch (UnsupportedEncodingException | IllegalArgumentException malformed) {
            return null;
        }
    }
}

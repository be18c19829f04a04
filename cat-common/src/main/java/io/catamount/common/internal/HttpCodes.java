package io.catamount.common.internal;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The numbers by which a span's detail gives its HTTP method and status. Zero is none. */
public final class HttpCodes {
    /** The last stands for any other, as it does in OpenTelemetry, so that a scanner cannot add rows. */
    private static final List<String> METHODS = Collections.unmodifiableList(Arrays.asList(
            "", "GET", "HEAD", "POST", "PUT", "DELETE", "CONNECT", "OPTIONS", "TRACE", "PATCH", "QUERY", "_OTHER"));

    private static final int OTHER = METHODS.size() - 1;
    private static final int STATUS_BITS = 10;

    private HttpCodes() {}

    public static int methodNumber(String method) {
        int known = METHODS.indexOf(method);
        return known >= 0 ? known : OTHER;
    }

    /** The same for ASCII bytes. */
    public static int methodNumber(byte[] text, int from, int to) {
        for (int number = 0; number < OTHER; number++) {
            String method = METHODS.get(number);
            int same = 0;
            while (method.length() == to - from && same < method.length() && text[from + same] == method.charAt(same)) {
                same++;
            }
            if (same == to - from && same == method.length()) {
                return number;
            }
        }
        return OTHER;
    }

    public static boolean isMethod(String text) {
        return !text.isEmpty() && METHODS.contains(text);
    }

    /** Both in 14 bits. A status that does not have three digits is none. */
    public static int pack(int method, int status) {
        return (method < 0 || method > OTHER ? OTHER : method) << STATUS_BITS
                | (status < 100 || status > 999 ? 0 : status);
    }

    public static int methodIn(int packed) {
        return packed >>> STATUS_BITS;
    }

    public static int statusIn(int packed) {
        return packed & ((1 << STATUS_BITS) - 1);
    }

    /** As reports give it, and so is the next. Empty for none. */
    public static String methodText(int packed) {
        return METHODS.get(methodIn(packed));
    }

    public static String statusText(int packed) {
        return statusIn(packed) == 0 ? "" : Integer.toString(statusIn(packed));
    }
}

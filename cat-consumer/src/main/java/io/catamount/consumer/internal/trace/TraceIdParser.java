package io.catamount.consumer.internal.trace;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a trace's id as people copy it from a log line or a header. */
public final class TraceIdParser {
    private static final Pattern W3C = Pattern.compile(
            "(?:traceparent[:=] *)?\\p{XDigit}{2}-(\\p{XDigit}{32})-\\p{XDigit}{16}-\\p{XDigit}{2}|(\\p{XDigit}{32})",
            Pattern.CASE_INSENSITIVE);

    /** How a message id such as {@code shop-0a000001-499507-12} ends. */
    private static final Pattern MESSAGE_ID_END = Pattern.compile("-\\d{1,19}-\\d{1,19}$");

    /** What a log line has around an id: its key, and quotes or brackets. */
    private static final Pattern WRAPPING =
            Pattern.compile("^(?:\"?[\\w.-]{0,20}id\"? ?[:=] ?)?[\"'\\[]?|[\"'\\],]{1,2}$", Pattern.CASE_INSENSITIVE);

    private TraceIdParser() {}

    /** Empty unless the text is a W3C trace id, a traceparent or a message id. */
    public static Optional<String> idIn(String pasted) {
        String text = WRAPPING.matcher(pasted.strip()).replaceAll("");
        Matcher w3c = W3C.matcher(text);
        if (w3c.matches()) {
            return Optional.of(w3c.group(w3c.group(1) != null ? 1 : 2).toLowerCase(Locale.ROOT));
        }
        return MESSAGE_ID_END.matcher(text).find() ? Optional.of(text) : Optional.empty();
    }
}

package io.catamount.consumer.internal.trace;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a trace's id as people copy it from a log line or a header. */
public final class TraceIdParser {
    private static final String ID = "(\\p{XDigit}{32}|\\p{XDigit}{16})";
    private static final String SPAN = "\\p{XDigit}{16}";

    /** The forms of a W3C id. Its digits are those of the groups, in order. */
    private static final List<Pattern> FORMS = Stream.of(
                    "(?:0x)?" + ID,
                    "(?:traceparent[:=] *)?\\p{XDigit}{2}-" + ID + "-" + SPAN + "-\\p{XDigit}{2}",
                    // Spring Boot's correlation, and B3's single header.
                    "(?:b3[:=] *)?" + ID + "-" + SPAN + "(?:-[01d](?:-" + SPAN + ")?)?",
                    // Spring Cloud Sleuth's.
                    "[^,\\s]{0,200}, ?" + ID + ", ?" + SPAN + "(?:, ?\\w{1,5})?",
                    // Jaeger's, which drops leading zeros.
                    "(\\p{XDigit}{1,32})(?:(?::|%3A)\\p{XDigit}{1,16}){3}",
                    // AWS X-Ray's.
                    "(?:Root=)?1-(\\p{XDigit}{8})-(\\p{XDigit}{24})(?:;.*)?",
                    "(\\p{XDigit}{8})-(\\p{XDigit}{4})-(\\p{XDigit}{4})-(\\p{XDigit}{4})-(\\p{XDigit}{12})")
            .map(form -> Pattern.compile(form, Pattern.CASE_INSENSITIVE))
            .toList();

    /** How a message id such as {@code shop-0a000001-499507-12} ends. */
    private static final Pattern MESSAGE_ID_END = Pattern.compile("-\\d{1,19}-\\d{1,19}$");

    /** What a log line has around an id: its key, and quotes or brackets. */
    private static final Pattern WRAPPING =
            Pattern.compile("^(?:\"?[\\w.-]{0,20}id\"? ?[:=] ?)?[\"'\\[]?|[\"'\\],]{1,2}$", Pattern.CASE_INSENSITIVE);

    private TraceIdParser() {}

    /** Empty unless the text has a W3C trace id in some known form, or is a message id. */
    public static Optional<String> idIn(String pasted) {
        String text = WRAPPING.matcher(pasted.strip()).replaceAll("");
        for (Pattern form : FORMS) {
            Matcher id = form.matcher(text);
            if (id.matches()) {
                String digits = IntStream.rangeClosed(1, id.groupCount())
                        .mapToObj(id::group)
                        .collect(Collectors.joining());
                // OTLP pads a shorter id in the same way.
                return Optional.of("0".repeat(32 - digits.length()) + digits.toLowerCase(Locale.ROOT));
            }
        }
        return MESSAGE_ID_END.matcher(text).find() ? Optional.of(text) : Optional.empty();
    }
}

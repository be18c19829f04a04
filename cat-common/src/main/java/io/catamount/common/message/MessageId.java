package io.catamount.common.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A message id, split before its trailing number. A client's ids differ only in that number for an hour, so blocks and
 * indexes keep the prefix once. Any text is a valid id; CAT's are {@code <domain>-<address>-<hour>-<index>}.
 */
public final class MessageId {
    public static final long NO_NUMBER = -1;

    private static final int MAX_DIGITS = 18;
    private static final Pattern CAT_PREFIX = Pattern.compile("-(\\d{1,7})-$");

    private final String prefix;
    private final long number;

    public MessageId(String prefix, long number) {
        this.prefix = prefix;
        this.number = number;
    }

    public static MessageId parse(String id) {
        byte[] bytes = id.getBytes(UTF_8);
        int split = numberStart(bytes, 0, bytes.length);
        return new MessageId(new String(bytes, 0, split, UTF_8), number(bytes, split, bytes.length));
    }

    /** Where the trailing number begins, or {@code to}. Leading zeros stay in the prefix, so nothing is lost. */
    public static int numberStart(byte[] id, int from, int to) {
        int start = to;
        while (start > from && to - start < MAX_DIGITS && id[start - 1] >= '0' && id[start - 1] <= '9') {
            start--;
        }
        while (start < to - 1 && id[start] == '0') {
            start++;
        }
        return start;
    }

    /** The value of the digits that {@link #numberStart} found. */
    public static long number(byte[] id, int start, int to) {
        long number = 0;
        for (int i = start; i < to; i++) {
            number = number * 10 + (id[i] - '0');
        }
        return start == to ? NO_NUMBER : number;
    }

    public String prefix() {
        return prefix;
    }

    public long number() {
        return number;
    }

    /** The start of the hour in which a CAT client minted this id, if it has that form. */
    public OptionalLong hourMillis() {
        Matcher hour = CAT_PREFIX.matcher(prefix);
        return number != NO_NUMBER && hour.find()
                ? OptionalLong.of(TimeUnit.HOURS.toMillis(Long.parseLong(hour.group(1))))
                : OptionalLong.empty();
    }

    @Override
    public String toString() {
        return number == NO_NUMBER ? prefix : prefix + number;
    }
}

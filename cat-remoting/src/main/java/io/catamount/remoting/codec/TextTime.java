package io.catamount.remoting.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.bytes.MalformedException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.concurrent.TimeUnit;

/** Reads PT1's {@code yyyy-MM-dd HH:mm:ss.SSS} as if it were UTC. It remembers the last date, so one thread only. */
final class TextTime {
    private static final String FORM = "0000-00-00 00:00:00.000";
    static final int LENGTH = FORM.length();

    private int lastDate = -1;
    private long lastMidnightMillis;

    static boolean isAt(byte[] text, int from) {
        for (int i = 0; i < LENGTH; i++) {
            byte found = text[from + i];
            if (FORM.charAt(i) == '0' ? found < '0' || found > '9' : found != FORM.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** Reads a time that {@link #isAt} accepted. */
    long parse(byte[] text, int from) {
        int year = digits(text, from, 4);
        int month = digits(text, from + 5, 2);
        int day = digits(text, from + 8, 2);
        int date = (year * 100 + month) * 100 + day;
        if (date != lastDate) {
            try {
                lastMidnightMillis =
                        TimeUnit.DAYS.toMillis(LocalDate.of(year, month, day).toEpochDay());
            } catch (DateTimeException e) {
                throw notATime(text, from);
            }
            lastDate = date;
        }
        int hour = digits(text, from + 11, 2);
        int minute = digits(text, from + 14, 2);
        int second = digits(text, from + 17, 2);
        if (hour > 23 || minute > 59 || second > 60) {
            throw notATime(text, from);
        }
        return lastMidnightMillis + ((hour * 60L + minute) * 60 + second) * 1_000 + digits(text, from + 20, 3);
    }

    private static MalformedException notATime(byte[] text, int from) {
        return new MalformedException("\"" + new String(text, from, LENGTH, UTF_8) + "\" is not a time");
    }

    private static int digits(byte[] text, int from, int count) {
        int value = 0;
        for (int at = from; at < from + count; at++) {
            value = value * 10 + (text[at] - '0');
        }
        return value;
    }
}

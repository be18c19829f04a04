package io.catamount.remoting.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.MalformedException;

/** Steps through the tab-separated fields of one PT1 line. */
final class TextFields {
    private static final byte[] NOTHING = {};

    private byte[] line = NOTHING;
    private int lineEnd;
    private int fieldsLeft;
    private int from;
    private int to;

    /** The last of the {@code count} fields runs to the end, tabs and all. */
    void start(byte[] bytes, int lineFrom, int lineTo, int count) {
        line = bytes;
        to = lineFrom - 1;
        lineEnd = lineTo;
        fieldsLeft = count;
    }

    void release() {
        line = NOTHING;
    }

    TextFields next() {
        from = to + 1;
        if (from > lineEnd) {
            throw new MalformedException("a text line has too few fields");
        }
        to = --fieldsLeft == 0 ? lineEnd : from;
        while (to < lineEnd && line[to] != '\t') {
            to++;
        }
        return this;
    }

    /** Writes a header field after its length. Headers have no escapes, and C writes a missing one as "null". */
    void packVerbatim(ByteSink sink) {
        boolean missing = to - from == 4
                && line[from] == 'n'
                && line[from + 1] == 'u'
                && line[from + 2] == 'l'
                && line[from + 3] == 'l';
        sink.writeSized(line, from, missing ? from : to);
    }

    /** Writes the field unescaped, after its length. */
    void pack(ByteSink sink) {
        int length = 0;
        for (int at = from; at < to; at += escapedAt(at) < 0 ? 1 : 2) {
            length++;
        }
        sink.writeVarint(length);
        unescape(sink);
    }

    void unescape(ByteSink sink) {
        int copied = from;
        int at = from;
        while (at < to) {
            int plain = escapedAt(at);
            if (plain < 0) {
                at++;
            } else {
                sink.write(line, copied, at);
                sink.writeByte(plain);
                at += 2;
                copied = at;
            }
        }
        sink.write(line, copied, to);
    }

    /** Reads a duration such as {@code 1234us}. */
    long micros() {
        int end = to - from > 2 && line[to - 2] == 'u' && line[to - 1] == 's' ? to - 2 : to;
        int start = from < end && line[from] == '-' ? from + 1 : from;
        long micros = 0;
        boolean valid = start < end && end - start <= 18;
        for (int at = start; valid && at < end; at++) {
            valid = line[at] >= '0' && line[at] <= '9';
            micros = micros * 10 + (line[at] - '0');
        }
        if (!valid) {
            throw new MalformedException(
                    "\"" + new String(line, from, Math.min(to - from, 40), UTF_8) + "\" is not a duration");
        }
        return start > from ? -micros : micros;
    }

    /** The byte that an escape at this place stands for, or -1. A backslash before anything else is itself. */
    private int escapedAt(int at) {
        if (line[at] != '\\' || at + 1 == to) {
            return -1;
        }
        int escape = "trn\\".indexOf(line[at + 1]);
        return escape < 0 ? -1 : "\t\r\n\\".charAt(escape);
    }
}

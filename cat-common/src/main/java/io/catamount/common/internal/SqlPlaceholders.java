package io.catamount.common.internal;

import io.catamount.common.bytes.ByteSink;

/** Writes what stands for the values of a folded statement. */
final class SqlPlaceholders {
    private SqlPlaceholders() {}

    static void write(ByteSink out, String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            out.writeByte(ascii.charAt(i));
        }
    }

    /**
     * Writes the closing bracket. A list of nothing but values becomes {@code (?)}, and so does a run of such lists, so that
     * their length makes no new name. The statement begins at the given place in the sink.
     */
    static void closeList(ByteSink out, int start, char opening, char closing) {
        byte[] text = out.array();
        int at = out.size();
        do {
            at = before(text, start, at, '?');
        } while (at >= 0 && before(text, start, at, opening) < 0 && (at = before(text, start, at, ',')) >= 0);
        if (at >= 0) {
            int list = before(text, start, at, opening);
            int previous = before(text, start, before(text, start, list, ','), closing);
            boolean repeats = previous - start >= 2 && text[previous - 1] == '?' && text[previous - 2] == opening;
            out.truncate(repeats ? previous - 1 : list + 1);
            out.writeByte('?');
        }
        out.writeByte(closing);
    }

    /** The place of this byte if only space lies between it and the end, or else -1. */
    private static int before(byte[] text, int start, int end, char wanted) {
        int at = end - 1;
        while (at >= start && Ascii.isSpace(text[at])) {
            at--;
        }
        return at >= start && text[at] == wanted ? at : -1;
    }
}

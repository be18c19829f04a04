package io.catamount.common.mask;

import static io.catamount.common.internal.Ascii.indexOf;
import static io.catamount.common.internal.Ascii.startsWith;

import io.catamount.common.internal.Ascii;

/** Finds what an element holds whose name is a secret's, as in {@code <wsse:Password Type="…">pw</wsse:Password>}. */
final class XmlSecrets {
    private static final boolean[] ENDS_OF_A_NAME = Ascii.anyOf(" \t\r\n<>/");
    private static final boolean[] BRACKETS = Ascii.anyOf("<>");
    private static final boolean[] SPACE = Ascii.anyOf(" \t\r\n");

    private XmlSecrets() {}

    static boolean mask(byte[] text, int from, int to, KeySuffixes keys) {
        boolean changed = false;
        boolean anyCloses = indexOf(text, from, to, "</") < to;
        for (int tag = indexOf(text, from, to, '<'); tag < to; ) {
            int name = indexOf(text, tag + 1, to, ENDS_OF_A_NAME);
            int next = indexOf(text, name, to, BRACKETS);
            if (name > tag + 1 && startsWith(text, next, to, ">") && text[next - 1] != '/') {
                // As in <entry key="password">.
                boolean byAttribute = text[next - 1] == '"'
                        && (startsWith(text, name, next, " key=") || startsWith(text, name, next, " name="))
                        && keys.end(text, name, next - 1);
                if (byAttribute || keys.end(text, tag + 1, name)) {
                    int start = next + 1;
                    boolean generic = tag > from && Ascii.isInWord(text[tag - 1]);
                    next = anyCloses || startsWith(text, start, to, "<![CDATA[")
                            ? endOfContent(text, tag + 1, name, start, to, generic)
                            : generic ? start : indexOf(text, start, to, SPACE);
                    changed |= Ascii.star(text, start, next);
                }
            }
            tag = indexOf(text, next, to, '<');
        }
        return changed;
    }

    /** An element that never closes has been cut, or else is a type such as {@code List<Token>} or a placeholder in prose. */
    private static int endOfContent(byte[] text, int nameFrom, int nameTo, int start, int to, boolean generic) {
        int child = indexOf(text, start, to, '<');
        if (startsWith(text, child, to, "</")) {
            return child;
        }
        if (generic || child == to || Ascii.endOfSpace(text, start, to) < child) {
            return generic ? start : indexOf(text, start, child, SPACE);
        }
        for (int at = indexOf(text, child, to, "</"); at < to; at = indexOf(text, at + 1, to, "</")) {
            int same = 0;
            while (nameFrom + same < nameTo && at + 2 + same < to && text[at + 2 + same] == text[nameFrom + same]) {
                same++;
            }
            if (nameFrom + same == nameTo) {
                return at;
            }
        }
        return to;
    }
}

package io.catamount.common.mask;

import static io.catamount.common.internal.Ascii.isDigit;
import static io.catamount.common.internal.Ascii.startsWith;

import io.catamount.common.internal.Ascii;
import io.catamount.common.internal.KeywordSet;

/** Finds the secrets that are segments of a path, as those of chat webhooks and bots are. An id is no secret. */
final class PathSecrets {
    /** After a segment that announces one. */
    private static final int SHORTEST = 16;

    /** Anywhere. Ids that mix cases are mostly shorter. */
    private static final int SHORTEST_UNANNOUNCED = 32;

    private static final KeywordSet ANNOUNCING = new KeywordSet("token secret key apikey api-key integration");
    private static final boolean[] VOWELS = Ascii.anyOf("aeiouyAEIOUY");
    private static final boolean[] ENDS_OF_A_SEGMENT = Ascii.anyOf("/?#& \t\r\n\"'<>(),;\\]");

    private PathSecrets() {}

    static boolean mask(byte[] text, int from, int to) {
        boolean changed = false;
        boolean announced = false;
        boolean inSlack = false;
        for (int slash = Ascii.indexOf(text, from, to, '/'); slash < to; ) {
            int start = slash + 1;
            int end = Ascii.indexOf(text, start, to, ENDS_OF_A_SEGMENT);
            int botToken = startOfBotToken(text, start, end);
            if (botToken < end) {
                changed |= Ascii.star(text, botToken, end);
            } else if (end - start >= SHORTEST && isSecret(text, start, end, announced)) {
                changed |= Ascii.star(text, start, end);
            } else if (inSlack && end - start >= SHORTEST && Ascii.endOfWord(text, start, end) == end) {
                changed |= Ascii.star(text, start, end);
            }
            inSlack |= isSlackTeam(text, from, start, end);
            announced |= ANNOUNCING.has(text, start, end) || Ascii.indexOf(text, start, end, "hook") < end;
            slash = Ascii.indexOf(text, end, to, '/');
            announced &= slash == end;
            inSlack &= slash == end;
        }
        return changed;
    }

    /** Telegram's is {@code bot123456:token}. */
    private static int startOfBotToken(byte[] text, int from, int to) {
        int colon = startsWith(text, from, to, "bot") ? Ascii.endOfDigits(text, from + "bot".length(), to) : from;
        boolean found = colon > from + "bot".length()
                && (startsWith(text, colon, to, ":") || startsWith(text, colon, to, "%3A"));
        return found ? colon + (text[colon] == ':' ? 1 : "%3A".length()) : to;
    }

    /** Such as {@code /services/T024BE7LD}, which a call's path has without the host that would announce it. */
    private static boolean isSlackTeam(byte[] text, int from, int start, int end) {
        int at = start;
        while (at < end && (isDigit(text[at]) || (text[at] >= 'A' && text[at] <= 'Z'))) {
            at++;
        }
        return at == end
                && end - start > 1
                && (text[start] == 'T' || text[start] == 'E')
                && (Ascii.endsWith(text, from, start, "/services/")
                        || Ascii.endsWith(text, from, start, "/workflows/")
                        || Ascii.endsWith(text, from, start, "/triggers/"));
    }

    /** Whether it looks drawn at random, and not made of words or a number. */
    private static boolean isSecret(byte[] text, int from, int to, boolean announced) {
        int length = to - from;
        int digits = 0;
        int upper = 0;
        int lower = 0;
        int changes = 0;
        for (int at = from; at < to; at++) {
            byte b = text[at];
            if (!Ascii.isLetter(b) && !isDigit(b) && b != '-' && b != '_' && b != '=') {
                return false;
            }
            digits += isDigit(b) ? 1 : 0;
            upper += b >= 'A' && b <= 'Z' ? 1 : 0;
            lower += b >= 'a' ? 1 : 0;
            changes += at > from && isDigit(b) != isDigit(text[at - 1]) ? 1 : 0;
        }
        boolean mixed = 5 * upper >= length && 5 * lower >= length;
        boolean unbroken = digits + lower == length;
        boolean random = announced
                ? mixed || changes > 2 || (unbroken && lower > 0 && length >= 24)
                : mixed && digits > 0 && length >= SHORTEST_UNANNOUNCED;
        int signs = length - digits - upper - lower;
        // Signs between the pieces are themselves a mark of words.
        int twelfthsInWords = signs > 1 ? 8 : 9;
        return random && (unbroken || 12 * lettersInWords(text, from, to) < twelfthsInWords * (length - signs));
    }

    /** A word is three or more letters with a vowel: in lower case, perhaps after a capital, or all capitals. */
    private static int lettersInWords(byte[] text, int from, int to) {
        int letters = 0;
        for (int at = from, end; at < to; at = end) {
            end = at + 1;
            if (Ascii.isLetter(text[at]) && end < to && Ascii.isLetter(text[end])) {
                boolean small = text[end] >= 'a';
                while (end < to
                        && Ascii.isLetter(text[end])
                        && (text[end] >= 'a') == small
                        && (small || text[at] < 'a')) {
                    end++;
                }
                letters += end - at >= 3 && Ascii.indexOf(text, at, end, VOWELS) < end ? end - at : 0;
            }
        }
        return letters;
    }
}

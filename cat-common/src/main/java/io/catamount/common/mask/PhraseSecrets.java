package io.catamount.common.mask;

import static io.catamount.common.internal.Ascii.indexOf;
import static io.catamount.common.internal.Ascii.startsWith;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.internal.Ascii;
import io.catamount.common.internal.KeywordSet;
import io.catamount.common.internal.QuotingDialect;
import io.catamount.common.internal.SqlLiterals;
import java.util.Arrays;

/** Finds the values that follow fixed phrases: in a database's errors, a driver's logs, and a PEM block. */
final class PhraseSecrets {
    private enum Holds {
        VALUE,
        /** A statement in which PostgreSQL's driver has put the bound values. */
        BOUND_STATEMENT,
        /** The rest of a statement that MySQL could not parse. */
        STATEMENT_END,
        /** A word or two that end the line. */
        LOGIN,
        TOKEN
    }

    private static final class Phrase {
        final Holds holds;
        final String opening;
        /** What follows shortly on the same line, just before the value. It may be empty. */
        final String lead;
        /** What may follow the value. Where none does, the message has been cut. */
        final String[] closings;

        Phrase(Holds holds, String opening, String lead, String... closings) {
            this.holds = holds;
            // As its bytes, which is how Ascii compares.
            this.opening = new String(opening.getBytes(UTF_8), ISO_8859_1);
            this.lead = lead;
            this.closings = closings;
        }
    }

    /** Every phrase has one of these, and most text has none. */
    static final String SIGNS = "(['\":BU";

    /** And one of these. */
    static final String BREAKS = " \"";

    private static final int MAX_LEAD_BYTES = 256;
    private static final int SHORTEST_TOKEN = 16;
    private static final int SLOTS = 4_096;
    private static final KeywordSet NO_LOGIN = new KeywordSet(
            "failed failure error required ok command called succeeded not supported unavailable timeout service denied expired invalid enabled disabled successful rejected");
    private static final boolean[] ENDS_OF_A_LINE = Ascii.anyOf("\r\n\"'&");
    private static final boolean[] ENDS_OF_A_TOKEN = Ascii.anyOf(" \r\n\"'&,;)]}<\\");
    private static final String[] AFTER_A_KEY = {") already exists", ") is ", ") conflicts", ")"};

    /** By a hash of their first three bytes. */
    private static final Phrase[][] PHRASES = index(
            // PostgreSQL
            new Phrase(Holds.BOUND_STATEMENT, "Batch entry ", " ", " was aborted"),
            new Phrase(Holds.VALUE, "Key (", ")=(", AFTER_A_KEY),
            new Phrase(Holds.VALUE, "key (", ")=(", AFTER_A_KEY),
            new Phrase(Holds.VALUE, "键值\"(", ")=(", ")\""),
            new Phrase(Holds.VALUE, "row contains (", "", ")."),
            new Phrase(Holds.VALUE, "invalid input syntax ", ": \"", "\""),
            new Phrase(Holds.VALUE, "invalid input value ", ": \"", "\""),
            new Phrase(Holds.VALUE, "malformed ", " literal: \"", "\""),
            new Phrase(Holds.VALUE, "value out of range: \"", "", "\""),
            new Phrase(Holds.VALUE, "ERROR: value \"", "", "\" is out of range"),
            new Phrase(Holds.VALUE, "Detail: Token \"", "", "\" is invalid"),
            new Phrase(Holds.VALUE, "JSON data, line ", ": ", "\n"),
            new Phrase(Holds.VALUE, "parameter $", " = '", "'"),
            // MySQL
            new Phrase(Holds.VALUE, "Duplicate entry '", "", "' for key"),
            new Phrase(Holds.VALUE, "Incorrect ", " value: '", "' for ", "'"),
            new Phrase(Holds.VALUE, "Truncated ", "value: '", "'"),
            new Phrase(Holds.STATEMENT_END, "to use near '", "", "' at line"),
            // SQL Server, Oracle and MongoDB
            new Phrase(Holds.VALUE, "duplicate key value is (", "", ")"),
            new Phrase(Holds.VALUE, "converting the ", " value '", "' to data type", "'"),
            new Phrase(Holds.VALUE, "column values (", "", ") already exists"),
            new Phrase(Holds.VALUE, "dup key: {", "", "}"),
            // Hibernate, MyBatis, SQLAlchemy and Redis
            new Phrase(Holds.VALUE, "binding parameter [", "] - [", "]"),
            new Phrase(Holds.VALUE, "binding parameter (", ") <- [", "]"),
            new Phrase(Holds.VALUE, "==> Parameters: ", "", "\n"),
            new Phrase(Holds.VALUE, "[parameters: ", "", "]"),
            new Phrase(Holds.VALUE, "with args beginning with: ", "", "\n"),
            new Phrase(Holds.LOGIN, "AUTH ", ""),
            // Anything
            new Phrase(Holds.VALUE, "BEGIN ", "PRIVATE KEY-----", "-----END"),
            new Phrase(Holds.VALUE, "BEGIN PGP PRIVATE KEY BLOCK-----", "", "-----END"),
            new Phrase(Holds.TOKEN, "Bearer ", ""));

    private PhraseSecrets() {}

    private static Phrase[][] index(Phrase... phrases) {
        Phrase[][] slots = new Phrase[SLOTS][];
        Arrays.fill(slots, new Phrase[0]);
        for (Phrase phrase : phrases) {
            int slot = slotOf(phrase.opening.getBytes(ISO_8859_1), 0);
            slots[slot] = Arrays.copyOf(slots[slot], slots[slot].length + 1);
            slots[slot][slots[slot].length - 1] = phrase;
        }
        return slots;
    }

    private static int slotOf(byte[] text, int at) {
        return ((text[at] << 6) ^ (text[at + 1] << 3) ^ text[at + 2]) & (SLOTS - 1);
    }

    static boolean mask(byte[] text, int from, int to) {
        boolean changed = false;
        int endOfMessage = from;
        for (int at = from; at + 2 < to; at++) {
            for (Phrase phrase : PHRASES[slotOf(text, at)]) {
                if (startsWith(text, at, to, phrase.opening)) {
                    endOfMessage = endOfMessage > at ? endOfMessage : Ascii.endOfMessage(text, at, to);
                    int end = mask(phrase, text, from, at, endOfMessage);
                    changed |= end > at;
                    at = Math.max(at, end - 1);
                    break;
                }
            }
        }
        return changed;
    }

    /** Returns the end of what it masked, or else the phrase's place. */
    private static int mask(Phrase phrase, byte[] text, int from, int at, int to) {
        int start = at + phrase.opening.length();
        if (!phrase.lead.isEmpty()) {
            int limit = indexOf(text, start, Math.min(to, start + MAX_LEAD_BYTES), '\n');
            start = indexOf(text, start, limit, phrase.lead) + phrase.lead.length();
            if (start > limit) {
                return at;
            }
        }
        int end;
        if (phrase.holds == Holds.LOGIN) {
            end = at > from && Ascii.isInWord(text[at - 1]) ? start : endOfLogin(text, start, to);
        } else if (phrase.holds == Holds.TOKEN) {
            end = indexOf(text, start, to, ENDS_OF_A_TOKEN);
            end = end - start >= SHORTEST_TOKEN ? end : start;
        } else {
            end = endOfValue(phrase, text, start, to);
        }
        if (phrase.holds == Holds.BOUND_STATEMENT) {
            SqlLiterals.maskWithNumbers(text, start, end, QuotingDialect.STANDARD);
        } else if (phrase.holds == Holds.STATEMENT_END) {
            maskStatementEnd(text, start, end);
        } else {
            Ascii.star(text, start, end);
        }
        return end > start ? end : at;
    }

    /** A closing of a sign or two may be in the value as well, so then the last on its line is taken. */
    private static int endOfValue(Phrase phrase, byte[] text, int start, int to) {
        int first = to;
        for (int at = start; at < to && first == to; at++) {
            first = closingAt(phrase, text, at, to, true) ? at : to;
        }
        if (first == to || text[first] == '\n') {
            return first;
        }
        int last = first;
        for (int at = first; at < to && text[at] != '\n'; at++) {
            if (closingAt(phrase, text, at, to, false)) {
                return at;
            }
            last = closingAt(phrase, text, at, to, true) ? at : last;
        }
        return last;
    }

    private static boolean closingAt(Phrase phrase, byte[] text, int at, int to, boolean evenShort) {
        for (String closing : phrase.closings) {
            if ((evenShort || closing.length() > 2) && startsWith(text, at, to, closing)) {
                return true;
            }
        }
        return false;
    }

    private static int endOfLogin(byte[] text, int start, int to) {
        int end = indexOf(text, start, Math.min(to, start + MAX_LEAD_BYTES), ENDS_OF_A_LINE);
        int last = indexOf(text, start, end, ' ') < end ? indexOf(text, start, end, ' ') + 1 : start;
        boolean login = indexOf(text, last, end, ' ') == end
                && !startsWith(text, last, end, "?")
                && !NO_LOGIN.has(text, start, Ascii.endOfWord(text, start, end))
                && !NO_LOGIN.has(text, last, Ascii.endOfWord(text, last, end));
        return login ? end : start;
    }

    /** An apostrophe that nobody escaped is the usual cause, and then the text begins within a string. */
    private static void maskStatementEnd(byte[] text, int start, int end) {
        int quote = indexOf(text, start, end, '\'');
        if (quote < end && quote > start && Ascii.isInWord(text[quote - 1])) {
            Ascii.star(text, start, end);
        } else {
            SqlLiterals.mask(text, start, end, QuotingDialect.MYSQL);
        }
    }
}

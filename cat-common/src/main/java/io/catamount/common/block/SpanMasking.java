package io.catamount.common.block;

import static io.catamount.common.internal.Ascii.indexOf;
import static io.catamount.common.internal.Ascii.startsWith;

import io.catamount.common.bytes.ByteSource;
import io.catamount.common.internal.AddressCredentials;
import io.catamount.common.internal.Ascii;
import io.catamount.common.internal.CacheCommands;
import io.catamount.common.internal.KeywordSet;
import io.catamount.common.internal.QuotingDialect;
import io.catamount.common.internal.SqlInText;
import io.catamount.common.internal.SqlLiterals;
import io.catamount.common.mask.Masker;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.BlockRecord;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Masks the names and data of one block's spans, each by what its type says that it is. A statement is read in the dialect
 * that its {@code SQL.Database} event or its {@code db.system} names. It allocates for the block, and not for a span.
 */
final class SpanMasking {
    private enum Holds {
        TEXT,
        STATEMENT,
        COMMAND,
        ADDRESS
    }

    /** The keys of a call's data under which people put a statement or a command. */
    private static final KeywordSet QUERY_KEYS = new KeywordSet("sql statement query filter command cmd");

    private static final boolean[] STRING_SIGNS = Ascii.anyOf("'\"${");

    // Kept for each open span: its label, the label of the address among its children, and the data of a child such as
    // SQL.Method, which waits in case the address comes after it. Last is its own number.
    private static final int LABEL = 0;
    private static final int ADDRESS = 1;
    private static final int WAITING_FROM = 2;
    private static final int WAITING_TO = 3;
    private static final int NUMBER = 4;
    private static final int FIELDS = 5;

    /** Shorter data is more likely a list of parameters, which does not repeat. */
    private static final int SHORTEST_STATEMENT = 24;

    final byte[] labels;
    final byte[] data;
    boolean labelsChanged;
    boolean dataChanged;

    private final Masker masker;
    private final BlockRecord record;
    private final Supplier<Spans> spans;

    // By a label's number.
    private final int[] nameStarts;
    private final int[] nameEnds;
    private final Holds[] holds;
    private final boolean[] quoted;
    /** The dialect that an address's scheme or a type names. */
    private final QuotingDialect[] dialects;
    /** The dialect that the label's spans name, used to mask the label's name. */
    private final QuotingDialect[] learnt;

    /** By label, where the last statement lies in which the masker found nothing. Most repeat it, and need no second look. */
    private final long[] lastClean;

    /** The spans are decoded only if a statement's dialect must be sought among their attributes. */
    SpanMasking(Masker masker, BlockRecord record, Supplier<Spans> spans) {
        this.masker = masker;
        this.spans = spans;
        this.record = record;
        labels = record.getLabels().toByteArray();
        data = record.getSpanData().toByteArray();
        int count = 0;
        for (ByteSource entries = new ByteSource(labels); entries.remaining() > 0; entries.skipSized()) {
            count++;
        }
        nameStarts = new int[count];
        nameEnds = new int[count];
        holds = new Holds[count];
        quoted = new boolean[count];
        lastClean = new long[count];
        dialects = new QuotingDialect[count];
        readLabels();
        learnt = dialects.clone();
        maskData();
        for (int label = 0; label < count; label++) {
            labelsChanged |= maskName(label, nameStarts[label], nameEnds[label]);
        }
    }

    private void readLabels() {
        ByteSource entries = new ByteSource(labels);
        for (int number = 0; number < holds.length; number++) {
            ByteSource label = new ByteSource(labels, entries.skipSized(), entries.position());
            int type = label.skipSized();
            int typeEnd = label.position();
            int name = label.skipSized();
            nameStarts[number] = name;
            nameEnds[number] = label.position();
            boolean documents = QuotingDialect.of(labels, type, typeEnd) == QuotingDialect.DOCUMENT;
            holds[number] = holdsOf(type, typeEnd, documents);
            quoted[number] = holds[number] == Holds.STATEMENT && hasString(labels, name, label.position());
            dialects[number] = holds[number] == Holds.ADDRESS
                    ? QuotingDialect.of(labels, name, label.position())
                    : documents ? QuotingDialect.DOCUMENT : QuotingDialect.UNKNOWN;
        }
    }

    private Holds holdsOf(int type, int end, boolean documents) {
        if (startsWith(labels, type, end, "SQL.Database") || Ascii.endsWith(labels, type, end, ".server")) {
            return Holds.ADDRESS;
        }
        if (documents || startsWith(labels, type, end, "SQL")) {
            return Holds.STATEMENT;
        }
        boolean cache = startsWith(labels, type, end, "Cache")
                || startsWith(labels, type, end, "Squirrel")
                || startsWith(labels, type, end, "Redis");
        return cache ? Holds.COMMAND : Holds.TEXT;
    }

    /** Labels lie in the order that spans begin, and data in the order that they end. */
    private void maskData() {
        ByteSource texts = new ByteSource(data);
        ByteSource lengths = Trees.source(record.getSpanDataLengths());
        ByteSource numbers = Trees.source(record.getSpanLabels());
        int[] open = new int[16 * FIELDS];
        int top = 0;
        int begun = 0;
        for (byte code : record.getShape().toByteArray()) {
            boolean ends = code == BlockColumns.SHAPE_END;
            int label = ends ? open[top + LABEL] : numbers.readSmallBelow(holds.length);
            int span = ends ? open[top + NUMBER] : begun++;
            if (code == SpanKind.TRANSACTION.code() || code == SpanKind.GROUP.code()) {
                top += FIELDS;
                open = top < open.length ? open : Arrays.copyOf(open, 2 * open.length);
                open[top + LABEL] = label;
                open[top + ADDRESS] = label;
                open[top + NUMBER] = span;
                continue;
            }
            int from = texts.skip((int) lengths.readVarint());
            int to = texts.position();
            if (code == SpanKind.HEARTBEAT.code() || code == SpanKind.METRIC.code()) {
                // Their long numbers are readings, not cards.
                dataChanged |= masker.maskValuesOfKeys(data, from, to);
            } else if (holds[label] != Holds.STATEMENT) {
                open[top + ADDRESS] = holds[label] == Holds.ADDRESS ? label : open[top + ADDRESS];
                dataChanged |= holds[label] == Holds.COMMAND && maskCommand(data, startOfQuery(from, to), to);
                dataChanged |= to > from && masker.mask(data, from, to);
            } else if (ends || top == 0 || quoted[label] || open[top + WAITING_TO] > 0) {
                maskStatement(span, label, top == 0 ? label : open[top + ADDRESS], from, to);
            } else if (to > from) {
                open[top + WAITING_FROM] = from;
                open[top + WAITING_TO] = to;
            }
            if (ends && top > 0) {
                if (open[top + WAITING_TO] > 0) {
                    maskStatement(span, label, open[top + ADDRESS], open[top + WAITING_FROM], open[top + WAITING_TO]);
                    open[top + WAITING_TO] = 0;
                }
                top -= FIELDS;
            }
        }
    }

    private void maskStatement(int span, int label, int address, int from, int to) {
        if (quoted[label] || hasString(data, from, to)) {
            QuotingDialect named = holds[address] == Holds.ADDRESS ? dialects[address] : dialectInData(from, to);
            if (named == QuotingDialect.UNKNOWN
                    && record.getAttributesCount() > 0
                    && (to > from || learnt[label] == QuotingDialect.UNKNOWN)) {
                named = QuotingDialect.ofAttributes(spans.get().attributes(span));
            }
            QuotingDialect dialect = named == QuotingDialect.UNKNOWN ? dialects[label] : named;
            // If one statement goes to two databases, MySQL's dialect wins, since it masks more.
            learnt[label] = learnt[label] == QuotingDialect.UNKNOWN || dialect == QuotingDialect.MYSQL
                    ? dialect
                    : learnt[label];
            dataChanged |= maskSql(data, from, startOfQuery(from, to), to, dialect);
        }
        if (to == from || repeats(lastClean[label], from, to)) {
            return;
        }
        if (masker.maskOutsideSql(data, from, to)) {
            dataChanged = true;
        } else if (to - from >= SHORTEST_STATEMENT) {
            lastClean[label] = (long) from << Integer.SIZE | to;
        }
    }

    private boolean repeats(long earlier, int from, int to) {
        int start = (int) (earlier >>> Integer.SIZE);
        return (int) earlier - start == to - from
                && ByteBuffer.wrap(data, start, to - from).equals(ByteBuffer.wrap(data, from, to - from));
    }

    private QuotingDialect dialectInData(int from, int to) {
        int key = indexOf(data, from, to, "db.system");
        int sign = indexOf(data, key, to, '=');
        return sign < to ? QuotingDialect.of(data, sign + 1, to) : QuotingDialect.UNKNOWN;
    }

    private int startOfQuery(int from, int to) {
        for (int key = from; key < to; key = indexOf(data, key, to, '&') + 1) {
            int sign = Ascii.endOfWord(data, key, to);
            if (startsWith(data, sign, to, "=") && QUERY_KEYS.has(data, key, sign)) {
                return sign + 1;
            } else if (key == from && !startsWith(data, sign, to, "=") && !startsWith(data, sign, to, ".")) {
                break;
            }
        }
        return from;
    }

    private boolean maskName(int label, int from, int to) {
        switch (holds[label]) {
            case STATEMENT:
                boolean changed = quoted[label] && maskSql(labels, from, from, to, learnt[label]);
                return (quoted[label] ? masker.maskOutsideSql(labels, from, to) : masker.maskName(labels, from, to))
                        || changed;
            case ADDRESS:
                boolean options = masker.maskName(labels, from, to);
                return AddressCredentials.mask(labels, from, to) || options;
            case COMMAND:
                // In lower case it is a label, such as "set user profile".
                boolean command = to - from > 1 && labels[from + 1] < 'a' && maskCommand(labels, from, to);
                return masker.maskName(labels, from, to) || command;
            default:
                return masker.maskName(labels, from, to);
        }
    }

    static boolean maskSql(byte[] text, int from, int query, int to, QuotingDialect dialect) {
        // Some clients record a statement's parameters as a list.
        if (startsWith(text, query, to, "[")) {
            return SqlLiterals.mask(text, query, to, QuotingDialect.DOCUMENT);
        }
        if (dialect == QuotingDialect.DOCUMENT) {
            return SqlLiterals.mask(text, indexOf(text, from, to, '{'), to, dialect);
        }
        return SqlLiterals.isStatement(text, query, to)
                ? SqlLiterals.mask(text, query, to, dialect)
                : SqlInText.mask(text, from, to, dialect);
    }

    private static boolean maskCommand(byte[] text, int from, int to) {
        return CacheCommands.writes(text, from, to)
                && Ascii.star(text, CacheCommands.startOfValues(text, from, to), to);
    }

    private static boolean hasString(byte[] text, int from, int to) {
        return indexOf(text, from, to, STRING_SIGNS) < to;
    }
}

package io.catamount.analyzers.internal.cells;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.MessageId;
import io.catamount.consumer.analyzer.TreeView;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The id of the tree that scored highest, by time or by duration. It keeps the id's two parts, so that an offer
 * allocates nothing. Ties go to the greater id, so that the winner does not depend on the order of offers.
 */
public final class TraceLink {
    /** Stored in place of a prefix. An id that really has it is not linked to. */
    private static final String SAME_PREFIX = "\0";

    private long score = Long.MIN_VALUE;
    private String prefix = "";
    private long number = MessageId.NO_NUMBER;

    public void offer(long treeScore, TreeView tree) {
        if (treeScore >= score) {
            offer(treeScore, tree.idPrefix(), tree.idNumber());
        }
    }

    public void offer(long callScore, CallRecord call) {
        if (callScore >= score) {
            offer(callScore, call.idPrefix, call.idNumber);
        }
    }

    public void merge(TraceLink other) {
        if (other.score != Long.MIN_VALUE) {
            offer(other.score, other.prefix, other.number);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void offer(long newScore, String newPrefix, long newNumber) {
        boolean wins = newScore != score
                ? newScore > score
                : newNumber != number ? newNumber > number : newPrefix.compareTo(prefix) > 0;
        if (wins
                && ((newPrefix == prefix && newNumber != MessageId.NO_NUMBER)
                        || (isId(newPrefix, newNumber) && !newPrefix.equals(SAME_PREFIX)))) {
            score = newScore;
            // Storing a reference makes work for the collector, even when it is the same one.
            if (newPrefix != prefix) {
                prefix = newPrefix;
            }
            number = newNumber;
        }
    }

    /** Null if no tree with an id was offered. */
    public @Nullable String id() {
        return isId(prefix, number) ? new MessageId(prefix, number).toString() : null;
    }

    public void addTo(Consumer<String> ids) {
        String id = id();
        if (id != null) {
            ids.accept(id);
        }
    }

    public void writeTo(ByteSink sink) {
        sink.writeString(prefix);
        sink.writeVarint(number + 1);
        if (isId(prefix, number)) {
            sink.writeVarint(score);
        }
    }

    /** Briefly, if it has the prefix of a link that was written before it, as those of one host have. */
    void writeAfter(TraceLink earlier, ByteSink sink) {
        if (score == Long.MIN_VALUE || !prefix.equals(earlier.prefix)) {
            writeTo(sink);
            return;
        }
        sink.writeString(SAME_PREFIX);
        sink.writeSigned(earlier.number - number);
        sink.writeVarint(score);
    }

    void readAfter(TraceLink earlier, ByteSource source) {
        String read = source.readString();
        if (read.equals(SAME_PREFIX)) {
            prefix = earlier.prefix;
            number = earlier.number - source.readSigned();
            score = source.readVarint();
        } else {
            readRest(read, source);
        }
    }

    public void readFrom(ByteSource source) {
        readRest(source.readString(), source);
    }

    private void readRest(String readPrefix, ByteSource source) {
        prefix = readPrefix;
        number = source.readVarint() - 1;
        if (isId(prefix, number)) {
            score = source.readVarint();
        }
    }

    /** An absurdly long id is not linked to, as a report could then be made to hold any amount of text. */
    private static boolean isId(String prefix, long number) {
        return (number != MessageId.NO_NUMBER || !prefix.isEmpty()) && prefix.length() <= KeyLength.MAX_CHARS;
    }
}

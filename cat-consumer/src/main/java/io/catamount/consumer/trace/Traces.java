package io.catamount.consumer.trace;

import io.catamount.common.message.MessageId;
import io.catamount.consumer.log.MessageLog;
import io.catamount.consumer.names.NameRules;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.LongFunction;

/** Finds, stitches and searches the traces in a log. Safe for any thread. */
public final class Traces {
    /** About a million ordinary trees, or a second's work. */
    private static final long SEARCH_BYTES = 256 << 20;

    private final MessageLog log;
    private final LongFunction<NameRules> rules;
    private final long searchBytes;
    /** The largest trace takes tens of megabytes, so large ones take turns. */
    private final Semaphore largeLookups = new Semaphore(1, true);

    /** The rules are those for trees received at a given time. */
    public Traces(MessageLog log, LongFunction<NameRules> rules) {
        this(log, rules, SEARCH_BYTES);
    }

    Traces(MessageLog log, LongFunction<NameRules> rules, long searchBytes) {
        this.log = log;
        this.rules = rules;
        this.searchBytes = searchBytes;
    }

    /**
     * Stitches the trace that has a tree with this message id, or else this W3C trace id, and returns what the reader
     * makes of it. Other large traces wait until the reader returns, so it should not keep the trace.
     *
     * @return empty if no such tree is stored
     * @throws IOException if it may be stored, and cannot be read
     */
    public <T> Optional<T> read(String id, Function<Trace, T> reader) throws IOException {
        try (Gatherer gatherer = new Gatherer(log, largeLookups)) {
            List<Member> members = gatherer.gather(id);
            if (members.isEmpty()) {
                return Optional.empty();
            }
            long expiredBefore = log.expiredBeforeMillis().orElse(Long.MIN_VALUE);
            return Optional.of(reader.apply(new Stitcher(id, members).stitch(expiredBefore, gatherer.cut())));
        }
    }

    /** If a tree with this id may have expired, the time from which traces are kept in full. */
    public OptionalLong expiredBeforeMillis(String id) {
        OptionalLong expiredBefore = log.expiredBeforeMillis();
        long minted = MessageId.parse(id).hourMillis().orElse(Long.MAX_VALUE);
        return minted < expiredBefore.orElse(Long.MIN_VALUE) ? expiredBefore : OptionalLong.empty();
    }

    public SearchPage search(TraceQuery query) throws IOException {
        return new Search(query, rules, searchBytes).run(log);
    }
}

package io.catamount.consumer.internal.trace;

import io.catamount.common.message.MessageId;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.Trace;
import io.catamount.consumer.trace.TraceQuery;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** Finds, stitches and searches the traces in a log. Safe for any thread. */
public final class TraceReader {
    private final TraceSource source;
    /** The largest trace takes tens of megabytes, so large ones take turns. */
    private final Semaphore largeLookups = new Semaphore(1, true);

    public TraceReader(TraceSource source) {
        this.source = source;
    }

    /**
     * Stitches the trace that has a tree with this message id, or else this W3C trace id, and returns what the reader
     * makes of it. Other large traces wait until the reader returns, so it should not keep the trace.
     *
     * @return empty if no such tree is stored
     * @throws IOException if it may be stored, and cannot be read
     */
    public <T> Optional<T> read(String id, Function<Trace, T> reader) throws IOException {
        try (TraceCollector collector = new TraceCollector(source, largeLookups)) {
            List<TraceMember> members = collector.gather(id);
            if (members.isEmpty()) {
                return Optional.empty();
            }
            long expiredBefore = source.expiredBeforeMillis().orElse(Long.MIN_VALUE);
            return Optional.of(reader.apply(new TraceStitcher(id, members).stitch(expiredBefore, collector.cut())));
        }
    }

    /** If a tree with this id may have expired, the time from which traces are kept in full. */
    public OptionalLong expiredBeforeMillis(String id) {
        OptionalLong expiredBefore = source.expiredBeforeMillis();
        long minted = MessageId.parse(id).hourMillis().orElse(Long.MAX_VALUE);
        return minted < expiredBefore.orElse(Long.MIN_VALUE) ? expiredBefore : OptionalLong.empty();
    }

    public SearchPage search(TraceQuery query) throws IOException {
        return source.search(query);
    }
}

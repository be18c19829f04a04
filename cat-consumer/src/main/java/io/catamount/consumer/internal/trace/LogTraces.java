package io.catamount.consumer.internal.trace;

import io.catamount.consumer.internal.log.BlockVisitor;
import io.catamount.consumer.internal.log.TraceLog;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.TraceQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongFunction;

/** The traces of some logs whose offsets have one order. */
public final class LogTraces implements TraceSource {
    /** About a million ordinary trees, or a second's work. */
    private static final long SEARCH_BYTES = 256 << 20;

    private final List<TraceLog> logs;
    private final LongFunction<NameRules> rules;
    private final long searchBytes;

    /** The rules are those for trees received at a given time. */
    public LogTraces(Collection<? extends TraceLog> logs, LongFunction<NameRules> rules) {
        this(logs, rules, SEARCH_BYTES);
    }

    LogTraces(Collection<? extends TraceLog> logs, LongFunction<NameRules> rules, long searchBytes) {
        this.logs = List.copyOf(logs);
        this.rules = rules;
        this.searchBytes = searchBytes;
    }

    @Override
    public void locate(TreeKeys keys, BlockVisitor visitor) throws IOException {
        for (TraceLog log : logs) {
            log.locate(keys, visitor);
        }
    }

    @Override
    public SearchPage search(TraceQuery query) throws IOException {
        List<SearchPage> pages = new ArrayList<>();
        for (TraceLog log : logs) {
            pages.add(new TraceSearch(query, rules, searchBytes / logs.size()).run(log));
        }
        return SearchOrder.merge(pages, query.limit());
    }

    public List<TraceLog> logs() {
        return logs;
    }

    @Override
    public OptionalLong expiredBeforeMillis() {
        return logs.stream()
                .flatMapToLong(log -> log.expiredBeforeMillis().stream())
                .max();
    }
}

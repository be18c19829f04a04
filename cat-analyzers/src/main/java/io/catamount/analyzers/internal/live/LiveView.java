package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.internal.live.LiveAnswer.Reason;
import io.catamount.analyzers.internal.live.LiveGaps.Kind;
import io.catamount.analyzers.node.StatisticNode;
import io.catamount.analyzers.node.Windows;
import io.catamount.common.block.Block;
import io.catamount.common.time.Clock;
import io.catamount.common.window.WindowClock;
import io.catamount.consumer.internal.log.BlockListener;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.ReportLimits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What each domain is doing right now, second by second, and each resource's totals since the start. It is all in
 * memory. Safe for any thread.
 *
 * <p>A call waits in its domain's {@link CallQueue}, and is then added to its {@link LiveResource} and to the
 * {@link CallTree}. A query takes the lock only to empty one domain's queue and copy its busiest resources or its tree. So nothing
 * runs on a timer, and an answer has all that has been accepted.
 */
public final class LiveView implements BlockListener, LiveSource {
    public static final int RESOURCE_SECONDS = 60;

    /** Fewer, as a call tree has many times more nodes than there are resources. */
    public static final int TREE_SECONDS = 10;

    static final int MAX_DEPTH = 16;

    private static final int MAX_COUNTERS = 200_000;

    /** Counters are beside the nodes, and with their copies in a scrape take about half of this. */
    private static final int BYTES_PER_COUNTER = 2_000;

    private static final long LAG_MILLIS = 2_000;

    private final LongFunction<NameRules> rules;
    private final WindowClock clock;

    private final LiveGaps gaps = new LiveGaps();
    private final CounterRegistry counters;
    private final LiveDomains domains;
    private final long startedMillis;
    private long behindMillis;

    /** The rules are those for trees received at a given time. The nodes keep within so many bytes of heap. */
    public LiveView(LongFunction<NameRules> rules, long maxBytes, Clock clock) {
        this.rules = rules;
        this.clock = WindowClock.of(clock);
        counters = new CounterRegistry((int) Math.min(MAX_COUNTERS, maxBytes / BYTES_PER_COUNTER));
        domains = new LiveDomains(maxBytes, counters);
        startedMillis = this.clock.millis();
    }

    @Override
    public void accept(Block block, long receivedMillis) {
        // Whoever comes first decodes the block, and that needs no lock.
        block.spans();
        synchronized (this) {
            long now = clock.millis();
            long ahead = clock.aheadMillis();
            long received = Math.min(now, receivedMillis + ahead);
            behindMillis = now - received;
            domains.maintain(now);
            new BlockCounter(block, rules.apply(receivedMillis), domains, new BlockCounter.Times(now, received, ahead))
                    .count();
            block.refusals().forEach(refusal -> addGap(refusal.domain(), Kind.REFUSED, refusal.count(), now));
            block.clientDrops().forEach(drop -> addGap(drop.getDomain(), Kind.DROPPED, drop.getCalls(), now));
        }
    }

    private void addGap(String name, Kind kind, long count, long now) {
        LiveDomain domain = domains.find(name);
        if (domain != null) {
            domain.gaps.add(kind, count, now);
        }
    }

    @Override
    public synchronized void missed(long trees) {
        gaps.add(Kind.MISSED, trees, clock.millis());
    }

    @Override
    public synchronized void idle() {
        behindMillis = 0;
        domains.maintain(clock.millis());
    }

    @Override
    public LiveAnswer resources(LiveQuery query) {
        return answer(query, false);
    }

    @Override
    public LiveAnswer tree(LiveQuery query) {
        return answer(query, true);
    }

    /** The totals of one domain's resources, or with null of all. */
    public synchronized List<CallTotals> totals(@Nullable String domain) {
        domains.countQueued();
        return counters.totals(domain);
    }

    private LiveAnswer answer(LiveQuery query, boolean tree) {
        int kept = tree ? TREE_SECONDS : RESOURCE_SECONDS;
        if (query.seconds() < 1 || query.seconds() > kept) {
            throw new BadQueryException("seconds must be from 1 to " + kept + ", not " + query.seconds());
        }
        Snapshot snapshot = read(query, tree);
        Windows windows = new Windows(clock, 1, kept);
        Set<StatisticNode> aggregated = new HashSet<>();
        Collection<? extends StatisticNode> nodes = snapshot.tree != null
                ? snapshot.tree
                        .toNodes(query, snapshot.from, snapshot.to, windows, aggregated)
                        .getChildList()
                : snapshot.resources.stream()
                        .map(resource -> resource.toNode(snapshot.from, snapshot.to, windows, aggregated))
                        .toList();
        RowPicker picker = new RowPicker(snapshot.from, snapshot.to, aggregated);
        List<LiveAnswer.Row> rows = picker.pick(nodes, query.limit());
        return new LiveAnswer(
                snapshot.from - snapshot.ahead,
                snapshot.to - snapshot.ahead,
                rows,
                picker.omitted() + snapshot.omitted,
                snapshot.lateCalls,
                snapshot.unsettledSeconds,
                snapshot.reasons);
    }

    /** What a query takes under the lock. */
    private static final class Snapshot {
        final List<LiveResource> resources = new ArrayList<>();
        final List<Reason> reasons = new ArrayList<>();

        @Nullable
        CallTree tree;

        long from;
        long to;
        long ahead;
        long lateCalls;
        int unsettledSeconds;
        int omitted;
    }

    private synchronized Snapshot read(LiveQuery query, boolean tree) {
        long now = clock.millis();
        Snapshot snapshot = new Snapshot();
        snapshot.to = (now / 1_000 + 1) * 1_000;
        snapshot.from = snapshot.to - query.seconds() * 1_000L;
        snapshot.ahead = clock.aheadMillis();
        Kind otherView = tree ? Kind.NO_RESOURCE : Kind.NO_PATH;
        LiveDomain domain = domains.find(query.domain());
        snapshot.reasons.addAll(reasonsOfView(domain, snapshot.from));
        snapshot.reasons.addAll(gaps.reasons(otherView, snapshot.from, snapshot.to));
        if (domain == null) {
            return snapshot;
        }
        domain.countQueued();
        snapshot.reasons.addAll(domain.gaps.reasons(otherView, snapshot.from, snapshot.to));
        snapshot.lateCalls = domain.gaps.sum(Kind.LATE, snapshot.from, snapshot.to);
        snapshot.unsettledSeconds = domain.delays.unsettledSeconds();
        if (tree) {
            snapshot.tree = domain.tree.copy(domain.tree.capacity());
            return snapshot;
        }
        readBusiest(domain, query, snapshot);
        return snapshot;
    }

    /** Only those within the limit are copied, as a flooded domain has thousands more. */
    private static void readBusiest(LiveDomain domain, LiveQuery query, Snapshot snapshot) {
        record Ranked(LiveResource resource, long calls) {}
        List<Ranked> active = new ArrayList<>();
        Consumer<LiveResource> rank = resource -> {
            if (query.matches(resource.id) && resource.hasAnySince(snapshot.from)) {
                active.add(new Ranked(resource, resource.callsSince(snapshot.from)));
            }
        };
        domain.resources.forEach(rank);
        rank.accept(domain.otherResources);
        active.sort(RowPicker.busiestFirst(Ranked::calls, ranked -> ranked.resource.id));
        snapshot.omitted = Math.max(0, active.size() - query.limit());
        active.stream().limit(query.limit()).forEach(ranked -> snapshot.resources.add(ranked.resource.copy()));
    }

    private List<Reason> reasonsOfView(@Nullable LiveDomain domain, long from) {
        List<Reason> reasons = new ArrayList<>();
        if (startedMillis > from) {
            reasons.add(new Reason("notReceiving", true, "The server started during these seconds."));
        }
        if (behindMillis > LAG_MILLIS) {
            reasons.add(new Reason("lagging", true, "The live view is " + behindMillis + " ms behind."));
        }
        if ((domain == null ? domains.foldedMillis() : domain.sinceMillis) >= from) {
            reasons.add(new Reason(
                    "capped",
                    true,
                    "For lack of room, calls of this domain may be under the domain " + ReportLimits.OVERFLOW
                            + ", or its nodes may have been started afresh."));
        }
        return reasons;
    }
}

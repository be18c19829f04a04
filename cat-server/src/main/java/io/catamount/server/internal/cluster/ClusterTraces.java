package io.catamount.server.internal.cluster;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.internal.log.BlockVisitor;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.StoredBlock;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.consumer.internal.log.UnreadableBlock;
import io.catamount.consumer.internal.log.partition.PartitionLog;
import io.catamount.consumer.internal.trace.LogTraces;
import io.catamount.consumer.internal.trace.SearchOrder;
import io.catamount.consumer.internal.trace.TraceSource;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.TraceQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The traces of all partitions, each looked up by its owner. */
public final class ClusterTraces implements TraceSource {
    /** More than a trace may have, so that the {@code TraceCollector} notices the excess. */
    private static final int MAX_TREES = 25_000;

    private static final int MAX_BYTES = 48 << 20;

    /** One tree, as a block of its own. */
    @SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes the bytes.
    private record Excerpt(long offset, int tree, long receivedMillis, byte[] block) implements StoredBlock {
        /** The {@code TraceCollector} tells blocks apart by their offsets. */
        @Override
        public Long key() {
            return offset + 0x9E3779B97F4A7C15L * tree;
        }

        @Override
        public LogEntry read() {
            return new LogEntry(0, key(), receivedMillis, 0, Block.parse(block));
        }
    }

    /** The partitions that a server has in full, and how far back. */
    private record Coverage(Set<Integer> partitions, long expiredBeforeMillis) {}

    private record Located(Coverage reach, List<Excerpt> trees, List<String> unreachable, List<String> damaged) {}

    private record Searched(Coverage reach, SearchPage page) {}

    private static final PeerCall<TreeKeys, Located> LOCATE = PeerCall.slow("locate", TreeKeys.class, Located.class);
    private static final PeerCall<TraceQuery, Searched> SEARCH =
            PeerCall.slow("search", TraceQuery.class, Searched.class);

    private final PeerClient peers;
    private final OwnedPartitions ownedPartitions;
    private final IntSupplier partitions;
    private final LongFunction<NameRules> rules;
    private final AtomicLong expiredBeforeMillis = new AtomicLong();

    public ClusterTraces(
            PeerClient peers, OwnedPartitions ownedPartitions, IntSupplier partitions, LongFunction<NameRules> rules) {
        this.peers = peers;
        this.ownedPartitions = ownedPartitions;
        this.partitions = partitions;
        this.rules = rules;
        peers.serve(LOCATE, this::locateHere);
        peers.serve(SEARCH, this::searchHere);
    }

    @Override
    public void locate(TreeKeys keys, BlockVisitor visitor) throws IOException {
        List<Located> answers = peers.askAll(LOCATE, keys).all();
        List<StoredBlock> blocks = new ArrayList<>();
        answers.stream()
                .flatMap(answer -> answer.trees.stream())
                .sorted(Comparator.comparingLong(Excerpt::offset)
                        .thenComparingInt(Excerpt::tree)
                        .reversed())
                .forEach(blocks::add);
        answers.forEach(answer -> answer.damaged.forEach(why -> blocks.add(new UnreadableBlock(new IOException(why)))));
        Stream.concat(
                        answers.stream().flatMap(answer -> answer.unreachable.stream()),
                        lacking(answers.stream().map(Located::reach).toList()).stream())
                .forEach(why -> blocks.add(new UnreadableBlock(new UnreachableException(why, null))));
        for (StoredBlock block : blocks) {
            if (!visitor.visit(block)) {
                return;
            }
        }
    }

    @Override
    public SearchPage search(TraceQuery query) {
        List<Searched> answers = peers.askAll(SEARCH, query).all();
        List<SearchPage> pages = new ArrayList<>();
        lacking(answers.stream().map(Searched::reach).toList())
                .ifPresent(why -> pages.add(
                        new SearchPage(List.of(), null, false, List.of(new Caveat(Caveat.Reason.UNREACHABLE, why)))));
        answers.forEach(answer -> pages.add(answer.page));
        return SearchOrder.merge(pages, query.limit());
    }

    /** As of the latest lookups. */
    @Override
    public OptionalLong expiredBeforeMillis() {
        return LongStream.of(expiredBeforeMillis.get())
                .filter(millis -> millis > 0)
                .max();
    }

    private Optional<String> lacking(List<Coverage> reaches) {
        reaches.forEach(reach -> expiredBeforeMillis.accumulateAndGet(reach.expiredBeforeMillis, Math::max));
        return lacking(
                reaches.stream()
                        .flatMap(reach -> reach.partitions.stream())
                        .distinct()
                        .count(),
                partitions.getAsInt());
    }

    static Optional<String> lacking(long covered, int all) {
        long missing = all - covered;
        return missing <= 0
                ? Optional.empty()
                : Optional.of(
                        "For " + missing + " of the " + all + " partitions, no server answers or has caught up yet.");
    }

    private Coverage reachOf(Collection<PartitionLog> logs) {
        return new Coverage(
                logs.stream()
                        .filter(log -> !log.isBehind())
                        .map(PartitionLog::number)
                        .collect(Collectors.toSet()),
                new LogTraces(logs, rules).expiredBeforeMillis().orElse(0));
    }

    private Searched searchHere(TraceQuery query) throws IOException {
        Collection<PartitionLog> logs = ownedPartitions.partitions().values();
        Coverage reach = reachOf(logs);
        return new Searched(reach, new LogTraces(logs, rules).search(query));
    }

    private Located locateHere(TreeKeys keys) throws IOException {
        Collection<PartitionLog> logs = ownedPartitions.partitions().values();
        Excerpts found = new Excerpts(keys);
        Set<Integer> whole = reachOf(logs).partitions;
        new LogTraces(logs, rules).locate(keys, found);
        return new Located(
                new Coverage(whole, reachOf(logs).expiredBeforeMillis),
                found.trees,
                List.copyOf(found.unreachable),
                List.copyOf(found.damaged));
    }

    private static final class Excerpts implements BlockVisitor {
        final List<Excerpt> trees = new ArrayList<>();
        final Set<String> unreachable = new HashSet<>();
        final Set<String> damaged = new HashSet<>();
        private final TreeKeys keys;
        private final BlockBuilder builder = new BlockBuilder();
        private long bytes;

        Excerpts(TreeKeys keys) {
            this.keys = keys;
        }

        @Override
        public boolean visit(StoredBlock stored) {
            try {
                LogEntry entry = stored.read();
                for (int tree : keys.select(entry.block()).stream().toArray()) {
                    if (trees.size() >= MAX_TREES || bytes >= MAX_BYTES) {
                        unreachable.add("One server has more of its trees than it can pass on.");
                        return false;
                    }
                    byte[] block = builder.add(entry.block().tree(tree)).seal().bytes();
                    trees.add(new Excerpt(entry.offset(), tree, entry.receivedMillis(), block));
                    bytes += block.length;
                }
            } catch (IOException | MalformedException e) {
                (e instanceof UnreachableException ? unreachable : damaged).add(String.valueOf(e.getMessage()));
            }
            return true;
        }
    }
}

package io.catamount.server.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.internal.engine.EngineState;
import io.catamount.consumer.internal.engine.RealtimeConsumer;
import io.catamount.consumer.internal.engine.RecentRefusals;
import io.catamount.consumer.internal.log.TreeTotals;
import io.catamount.server.internal.operations.ClusterState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The state of this server, and of the whole cluster. Safe for any thread. */
public final class ClusterStateCollector {
    private record Partition(long fence, long nextKafkaOffset, TreeTotals totals, boolean behind) {}

    /** The engine's tree counts are of its partitions. */
    private record Status(
            EngineState engine,
            Map<Integer, Partition> partitions,
            KafkaIntake.Unread unread,
            List<String> problems,
            boolean leader,
            int connections) {}

    private static final PeerCall<String, Status> STATUS = PeerCall.quick("status", String.class, Status.class);

    /** The merged state of all servers. */
    public record ClusterWide(EngineState engine, ClusterState cluster, List<String> problems) {}

    private final PeerClient peers;
    private final OwnedPartitions ownedPartitions;
    private final GroupReader reader;
    private final ServerCounters counters;
    private final KafkaIntake intake;
    private final KafkaTopic topic;
    private final Supplier<List<String>> localProblems;
    private final IntSupplier connections;

    /** A partition's totals go back while a new owner reads it again, and are not heard at all while it has none. */
    private final Map<Integer, TreeTotals> fullest = new HashMap<>();

    private long countedSoFar;

    /** {@code localProblems} are those that this server's state shows in any case, and that the others must be told. */
    public ClusterStateCollector(
            PeerClient peers,
            OwnedPartitions ownedPartitions,
            GroupReader reader,
            ServerCounters counters,
            KafkaIntake intake,
            KafkaTopic topic,
            Supplier<List<String>> localProblems,
            IntSupplier connections) {
        this.peers = peers;
        this.ownedPartitions = ownedPartitions;
        this.reader = reader;
        this.counters = counters;
        this.intake = intake;
        this.topic = topic;
        this.localProblems = localProblems;
        this.connections = connections;

        peers.serve(STATUS, nothing -> status());
    }

    /** This server alone, with the trees that it has read since it started. It does not wait. */
    public EngineState own() {
        EngineState engine = stateOf(ownedPartitions.snapshot());
        return new EngineState(
                counters.counts(engine.trees().pending()),
                engine.recovered(),
                engine.pushingBack(),
                engine.logProblem(),
                engine.openPeriods(),
                engine.analyzers(),
                engine.recentRefusals());
    }

    public List<String> ownProblems() {
        return Stream.concat(reader.problem().stream(), ownedPartitions.archiveProblem().stream())
                .toList();
    }

    public long failedWrites() {
        return intake.failedWrites();
    }

    private EngineState stateOf(OwnedPartitions.Snapshot held) {
        Optional<EngineState> engine = Optional.ofNullable(held.engine()).map(RealtimeConsumer::state);
        return new EngineState(
                engine.map(EngineState::trees).orElse(new EngineState.TreeCounts(0, 0, 0, 0, 0, Map.of())),
                reader.isRecovered(),
                !intake.hasRoom(),
                intake.problem().orElse(null),
                engine.map(EngineState::openPeriods).orElse(List.of()),
                engine.map(EngineState::analyzers).orElse(List.of()),
                intake.recentRefusals());
    }

    private Status status() {
        // In this order, a tree that moves on meanwhile is pending twice for a moment, and is never missed.
        KafkaIntake.Unread unread = intake.unread();
        OwnedPartitions.Snapshot held = ownedPartitions.snapshot();
        EngineState engine = stateOf(held);
        Map<Integer, Partition> owned = new TreeMap<>();
        if (held.engine() != null) {
            held.partitions()
                    .forEach((number, log) -> owned.put(
                            number, new Partition(log.fence(), log.nextKafkaOffset(), log.totals(), log.isBehind())));
        }
        List<String> problems = new ArrayList<>(ownProblems());
        problems.addAll(localProblems.get());
        intake.problem().ifPresent(problem -> problems.add("Intake is held back: " + problem));
        return new Status(engine, owned, unread, problems, ownedPartitions.isLeader(), connections.getAsInt());
    }

    /** It asks every server. Call it every few seconds in any case, so that what has been read stops being remembered. */
    public ClusterWide whole() {
        PeerClient.Replies<Status> replies = peers.askAll(STATUS, "");
        Map<Integer, Partition> current = new TreeMap<>();
        replies.all()
                .forEach(status -> status.partitions.forEach((number, partition) ->
                        current.merge(number, partition, (one, other) -> one.fence > other.fence ? one : other)));
        current.forEach((number, partition) -> intake.noteRead(number, partition.nextKafkaOffset));
        // A server that has been replaced in any partition has counts that will never be saved.
        List<Status> owners = replies.all().stream()
                .filter(status -> current.entrySet().containsAll(status.partitions.entrySet()))
                .toList();
        EngineState own =
                requireNonNull(replies.byNode().get(peers.membership().self().node())).engine;
        List<EngineState> engines = replies.all().stream().map(Status::engine).toList();
        return new ClusterWide(
                new EngineState(
                        treeCounts(replies.all(), owners, current),
                        own.recovered(),
                        engines.stream().anyMatch(EngineState::pushingBack),
                        own.logProblem(),
                        engines.stream()
                                .flatMap(engine -> engine.openPeriods().stream())
                                .distinct()
                                .sorted()
                                .toList(),
                        analyzers(owners),
                        engines.stream()
                                .flatMap(engine -> engine.recentRefusals().stream())
                                .sorted(Comparator.comparingLong(EngineState.RecentRefusal::lastMillis)
                                        .reversed())
                                .limit(RecentRefusals.MAX_KEPT)
                                .toList()),
                describe(replies),
                problems(replies, current));
    }

    private synchronized EngineState.TreeCounts treeCounts(
            List<Status> all, List<Status> owners, Map<Integer, Partition> current) {
        current.forEach((number, partition) ->
                fullest.merge(number, partition.totals, (known, now) -> now.total() >= known.total() ? now : known));
        TreeTotals totals = fullest.values().stream().reduce(TreeTotals.EMPTY, TreeTotals::plus);
        countedSoFar = Math.min(
                totals.accepted(),
                Math.max(
                        countedSoFar,
                        owners.stream()
                                .mapToLong(status -> status.engine.trees().counted())
                                .sum()));
        long unread = 0;
        for (Status status : all) {
            unread += status.unread.notInKafka();
            for (SentBlocks.Run run : status.unread.inKafka()) {
                Partition partition = current.get(run.partition());
                unread += partition == null || run.offset() >= partition.nextKafkaOffset ? run.trees() : 0;
            }
        }
        return new EngineState.TreeCounts(
                totals.total() + unread,
                countedSoFar,
                totals.duplicates(),
                totals.refused(),
                totals.accepted() - countedSoFar + unread,
                totals.refusedByReason());
    }

    private static List<EngineState.Analyzer> analyzers(List<Status> owners) {
        Map<String, EngineState.Analyzer> byName = new TreeMap<>();
        owners.forEach(status -> status.engine
                .analyzers()
                .forEach(analyzer -> byName.merge(analyzer.name(), analyzer, (one, other) -> {
                    EngineState.Analyzer worse = one.problem() != null ? one : other;
                    return new EngineState.Analyzer(
                            one.name(),
                            one.plugin(),
                            one.lagTrees() + other.lagTrees(),
                            Math.max(one.lagSeconds(), other.lagSeconds()),
                            one.setAsideTrees() + other.setAsideTrees(),
                            worse.problem(),
                            worse.waitingForStore());
                })));
        return List.copyOf(byName.values());
    }

    private List<String> problems(PeerClient.Replies<Status> replies, Map<Integer, Partition> current) {
        List<String> problems = new ArrayList<>();
        replies.silent().forEach(node -> problems.add("Server " + node + " does not answer."));
        List<String> shown = localProblems.get();
        replies.byNode()
                .forEach((node, status) -> status.problems.stream()
                        .filter(problem -> node != peers.membership().self().node() || !shown.contains(problem))
                        .forEach(problem -> problems.add("Server " + node + ": " + problem)));
        topic.durabilityProblem().ifPresent(problem -> problems.add("In Kafka, " + problem + "."));
        List<Integer> unowned = IntStream.range(0, topic.partitions())
                .filter(number -> !current.containsKey(number))
                .boxed()
                .toList();
        if (!unowned.isEmpty()) {
            problems.add("No server answers for the partitions " + unowned + ", so the tree counts may be too low.");
        }
        if (current.values().stream().anyMatch(Partition::behind)) {
            problems.add("Counting is catching up with Kafka, so the tree counts may be too low.");
        }
        return problems;
    }

    private ClusterState describe(PeerClient.Replies<Status> replies) {
        ClusterMembership membership = peers.membership();

        return new ClusterState(
                membership.self().node(),
                topic.partitions(),
                Stream.of(Stream.of(membership.self()), membership.others().stream(), membership.lost().stream())
                        .flatMap(members -> members)
                        .sorted(Comparator.comparingInt(ClusterMember::node))
                        .map(member -> {
                            Status status = replies.byNode().get(member.node());
                            return status == null
                                    ? new ClusterState.Server(
                                            member.node(), member.url(), "unreachable", false, List.of(), 0)
                                    : new ClusterState.Server(
                                            member.node(),
                                            member.url(),
                                            member.draining() ? "draining" : "up",
                                            status.leader,
                                            List.copyOf(new TreeSet<>(status.partitions.keySet())),
                                            status.connections);
                        })
                        .toList());
    }
}

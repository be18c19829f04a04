package io.catamount.analyzers;

import static io.catamount.analyzers.engine.Rig.HOUR;
import static io.catamount.analyzers.engine.Rig.MINUTE;
import static io.catamount.analyzers.engine.Rig.TEN_O_CLOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.within;

import io.catamount.analyzers.engine.Rig;
import io.catamount.analyzers.internal.state.StateAnalyzer;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.internal.records.BuiltInDefinition;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Step;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random trees, split at random into blocks, tasks, checkpoints, merges, roll-ups and crashes, and random queries, against
 * a plain list of what each tree should add to the report.
 */
public abstract class AnalyzerContract {
    private static final long DAY = 24 * HOUR;

    /** Around two midnights, so that a range has whole days, whole hours and odd minutes. */
    private static final List<Long> BUSY_TIMES =
            List.of(TEN_O_CLOCK - 2 * DAY - 11 * HOUR, TEN_O_CLOCK - 11 * HOUR, TEN_O_CLOCK - 2 * HOUR);

    /**
     * One thing that a report counts.
     *
     * @param domains whose reports have it, the empty name being that of all domains
     * @param key a value for each dimension
     */
    public record Fact(Set<String> domains, Map<String, String> key, long millis, MessageTree tree, Span span) {
        /** In its own domain's report and its own minute, under its host and these dimensions and values in turn. */
        public static Fact of(MessageTree tree, Span span, String... dimensionsAndValues) {
            Map<String, String> key = new HashMap<>(Map.of("host", tree.origin().host()));
            for (int i = 0; i < dimensionsAndValues.length; i += 2) {
                key.put(dimensionsAndValues[i], dimensionsAndValues[i + 1]);
            }
            return new Fact(Set.of(tree.origin().domain()), key, span.startMillis(), tree, span);
        }

        public Fact alsoIn(String domain) {
            return new Fact(
                    Stream.concat(domains.stream(), Stream.of(domain)).collect(Collectors.toSet()),
                    key,
                    millis,
                    tree,
                    span);
        }
    }

    private final List<Fact> truth = new ArrayList<>();

    @TempDir
    Path directory;

    protected abstract AnalyzerDefinition<?> analyzer();

    /** It should begin at this time. */
    protected MessageTree randomTree(Rig rig, Random random, long millis) {
        return new RandomRequests(random).tree(rig, millis);
    }

    protected abstract List<Fact> factsOf(MessageTree tree);

    /** Checks the figures of a row, a total or a point. There is at least one fact. */
    protected abstract void compare(Map<String, Object> row, List<Fact> facts);

    @ParameterizedTest
    @MethodSource("seeds")
    void everyRowIsExactBelowTheCaps(long seed) throws Exception {
        check(new Random(seed), ReportLimits.defaults(), false, false);
    }

    @Test
    void soItIsThroughAPlainWriter() throws Exception {

        check(new Random(9), ReportLimits.defaults(), false, true);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aboveTheCapsTotalsAreExactAndEveryShortRowIsMarked(long seed) throws Exception {
        check(new Random(seed + 2), new ReportLimits(100, 3, 2, 2, 1 << 20), true, false);
    }

    /** All reports run together, as in a server. Ten of these make over a thousand crashes and pauses in a long run. */
    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void aWideFleetIsCountedOnceThroughCrashesAndPauses() throws Exception {
        Random random = new Random(analyzer().name().hashCode());
        int rowsCompared = 0;
        try (Rig rig = new Rig(directory)) {
            rig.analyzers = Stream.concat(
                            Stream.of(analyzer()),
                            BuiltInAnalyzers.all(received -> Naive.THRESHOLDS).stream()
                                    .filter(other ->
                                            !other.name().equals(analyzer().name())))
                    .toList();
            rig.start();
            for (int round = 0; round < (Boolean.getBoolean("catamount.long") ? 120 : 3); round++) {
                rig.append(treesOfManyHosts(rig, random));
                rowsCompared += interrupt(rig, random, round % 3);
                rowsCompared += truth.isEmpty() ? 0 : ask(rig, randomQuery(rig, random), false);
            }
        }
        assertThat(rowsCompared).isPositive();
    }

    private List<MessageTree> treesOfManyHosts(Rig rig, Random random) {
        List<MessageTree> trees = Stream.generate(() -> randomTree(rig, random, randomTime(random)))
                .limit(1 + random.nextInt(30))
                .map(tree -> MessageTree.builder(
                                new Origin(tree.origin().domain(), "", "pod-" + random.nextInt(500)), tree.root())
                        .id(tree.id())
                        .resource(tree.resource())
                        .followsCatConventions(tree.followsCatConventions())
                        .build())
                .toList();
        trees.forEach(tree -> truth.addAll(factsOf(tree)));
        return trees;
    }

    /** Counting and saving are under way on their own threads, so each time it comes at another point. */
    private int interrupt(Rig rig, Random random, int how) throws Exception {
        if (how == 0) {
            CompletableFuture<Void> pause = new CompletableFuture<>();
            rig.beforeCommit = pause::join;
            rig.consumer.checkpointSoon();
            rig.send(treesOfManyHosts(rig, random));
            int compared = truth.isEmpty() ? 0 : ask(rig, randomQuery(rig, random), false);
            pause.complete(null);
            return compared;
        }
        rig.commits = how == 1 ? Rig.Commits.WORK : Rig.Commits.WORK_BUT_SEEM_TO_FAIL;
        rig.consumer.checkpointSoon();
        rig.append(treesOfManyHosts(rig, random));
        if (random.nextInt(4) == 0) {
            rig.consumer.compact();
        }
        rig.crash();
        rig.start().settle();
        return 0;
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Boolean.getBoolean("catamount.long") ? 2 : 1);
    }

    private void check(Random random, ReportLimits limits, boolean capped, boolean plain) throws Exception {
        int rowsCompared = 0;
        try (Rig rig = new Rig(directory)) {
            rig.limits = limits;
            rig.analyzers = List.of(
                    plain ? plain(analyzer()) : analyzer(), withTasks(new StateAnalyzer(), 1 + random.nextInt(3)));
            rig.start();
            for (int step = 0; step < 8; step++) {
                List<MessageTree> trees = Stream.generate(() -> randomTree(rig, random, randomTime(random)))
                        .limit(1 + random.nextInt(150))
                        .toList();
                trees.forEach(tree -> truth.addAll(factsOf(tree)));
                rig.send(trees);
                disturb(rig, step == 4 ? 0 : random.nextInt(5));
                for (int query = 0; query < 12 && !truth.isEmpty(); query++) {
                    rowsCompared += ask(rig, randomQuery(rig, random), capped);
                }
            }
        }
        assertThat(rowsCompared).isGreaterThan(20);
    }

    private static long randomTime(Random random) {
        return BUSY_TIMES.get(random.nextInt(BUSY_TIMES.size()))
                + random.nextInt(8) * 17L * MINUTE
                + random.nextLong(MINUTE);
    }

    private static void disturb(Rig rig, int how) throws Exception {
        switch (how) {
            case 0 -> {
                rig.checkpoint();
                rig.consumer.compact();
            }
            case 1 -> rig.checkpoint();
            case 2 -> {
                rig.crash();
                rig.start().settle();
            }
            default -> {}
        }
    }

    private ReportQuery randomQuery(Rig rig, Random random) {
        Fact near = truth.get(random.nextInt(truth.size()));
        Map<String, String> filters = new HashMap<>();
        List<String> by = new ArrayList<>();
        for (String dimension : rig.consumer.reports().dimensions(analyzer().name())) {
            if (random.nextInt(5) == 0) {
                filters.put(dimension, near.key.get(dimension));
            }
            if (random.nextInt(3) == 0) {
                by.add(dimension);
            }
        }
        long reach = random.nextBoolean() ? 2 * HOUR : 2 * DAY;
        List<String> domains = near.domains.stream().sorted().toList();
        ReportQuery query = new ReportQuery(
                        domains.get(random.nextInt(domains.size())),
                        near.millis - random.nextLong(reach),
                        near.millis + 1 + random.nextLong(reach),
                        filters)
                .withRowsFor(by);
        ChronoUnit unit = reach > DAY ? ChronoUnit.DAYS : random.nextBoolean() ? ChronoUnit.HOURS : ChronoUnit.MINUTES;
        return random.nextInt(4) > 0
                ? query
                : query.withSeries(new Step(unit, ZoneId.of("Asia/Kolkata")), !unit.equals(ChronoUnit.MINUTES));
    }

    /** Returns how many rows it could compare. */
    private int ask(Rig rig, ReportQuery query, boolean capped) {
        ReportResult result = rig.consumer.reports().query(analyzer().name(), query);
        List<Caveat.Reason> reasons = Rig.reasons(result);
        boolean saysCapped = reasons.contains(Caveat.Reason.CAPPED);
        assertThat(capped || !saysCapped).isTrue();
        if (result.fromMillis() != query.fromMillis() || result.toMillis() != query.toMillis()) {
            assertThat(reasons).contains(Caveat.Reason.WIDENED);
        }

        List<Fact> matching = truth.stream()
                .filter(fact -> fact.domains.contains(query.domain())
                        && fact.key.entrySet().containsAll(query.filters().entrySet()))
                .toList();
        List<Fact> inRange = within(matching, result.fromMillis(), result.toMillis());
        if (query.filters().isEmpty() || !saysCapped) {
            compare(result.total(), inRange, query);
        }
        if (!reasons.contains(Caveat.Reason.WIDENED)) {
            compareSeries(result.series(), matching, query);
        }
        Map<List<?>, List<Fact>> expected = inRange.stream()
                .collect(Collectors.groupingBy(
                        fact -> result.by().stream().map(fact.key::get).toList()));
        assertThat(saysCapped || result.rows().size() == expected.size())
                .as("the rows of %s", query)
                .isTrue();
        int compared = 0;
        for (Map<String, Object> row : result.rows()) {
            if (!row.containsKey("overflow") && !row.containsKey("lowerBound")) {
                List<Fact> facts =
                        expected.get(result.by().stream().map(row::get).toList());
                compare(row, facts, query);
                if (row.get("series") instanceof List<?> series && !reasons.contains(Caveat.Reason.WIDENED)) {
                    compareSeries(series, facts, query);
                }
                compared++;
            }
        }
        return compared;
    }

    @SuppressWarnings("unchecked")
    private void compareSeries(List<?> series, List<Fact> facts, ReportQuery query) {
        long end = query.toMillis();
        for (int i = series.size() - 1; i >= 0; i--) {
            Map<String, Object> point = (Map<String, Object>) series.get(i);
            long start = (Long) point.get("time");
            List<Fact> ofStep = within(facts, start, end);
            if (!ofStep.isEmpty() && !point.containsKey("lowerBound")) {
                compare(point, ofStep, query);
            }
            end = start;
        }
        assertThat(series.isEmpty() || end == query.fromMillis()).isTrue();
    }

    private void compare(Map<String, Object> row, List<Fact> facts, ReportQuery query) {
        assertThatCode(() -> compare(row, facts)).as("%s gave %s", query, row).doesNotThrowAnyException();
    }

    private static List<Fact> within(List<Fact> facts, long fromMillis, long toMillis) {
        return facts.stream()
                .filter(fact -> fact.millis >= fromMillis && fact.millis < toMillis)
                .toList();
    }

    /** The ids that a link may name: those of the trees with the highest score, or null if there are no facts. */
    protected static List<String> idsOfHighest(List<Fact> facts, ToLongFunction<Span> score) {
        long best = facts.stream().map(Fact::span).mapToLong(score).max().orElse(0);
        return facts.isEmpty()
                ? Collections.singletonList(null)
                : facts.stream()
                        .filter(fact -> score.applyAsLong(fact.span) == best)
                        .map(fact -> fact.tree.id())
                        .toList();
    }

    /** One that shares the cursor, and so gives the analyzer under test as many tasks. */
    private static <C extends Cell<C>> AnalyzerDefinition<C> withTasks(AnalyzerDefinition<C> definition, int tasks) {
        return new BuiltInDefinition<>() {
            @Override
            public String name() {
                return "companion";
            }

            @Override
            public ReportShape<C> shape() {
                return definition.shape();
            }

            @Override
            public int tasks() {
                return tasks;
            }

            @Override
            public MessageAnalyzer newAnalyzer(ReportWriter<C> report) {
                return tree -> {};
            }
        };
    }

    /** As a plug-in would wrap it. */
    private static <C extends Cell<C>> AnalyzerDefinition<C> plain(AnalyzerDefinition<C> definition) {
        return new AnalyzerDefinition<>() {
            @Override
            public String name() {
                return definition.name();
            }

            @Override
            public ReportShape<C> shape() {
                return definition.shape();
            }

            @Override
            public Set<SpanKind> spanKinds() {
                return definition.spanKinds();
            }

            @Override
            public MessageAnalyzer newAnalyzer(ReportWriter<C> report) {
                return definition.newAnalyzer(report);
            }
        };
    }
}

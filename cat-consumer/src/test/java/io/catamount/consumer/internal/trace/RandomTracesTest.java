package io.catamount.consumer.internal.trace;

import static io.catamount.consumer.Blocks.TEN_O_CLOCK;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.Blocks;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random traces of every kind of link, shuffled together, with some of their trees lost. */
class RandomTracesTest {
    private enum Way {
        RPC,
        RUN_AWAY,
        TAGGED,
        DETACHED,
        W3C
    }

    /** A tree as it was made. Each has one call of its own, and then a span for each child. */
    private record Made(MessageTree tree, @Nullable String parentId, int parentSpan, Way way, String idIfMissing) {}

    private final Random random = new Random(11);
    private int nextId;

    @Test
    void anyTreeLeadsToAllThatArrivedEachInItsPlaceAndToWhatDidNot(@TempDir Path directory) throws IOException {
        List<List<Made>> traces = new ArrayList<>();
        for (int i = 1; i <= 150; i++) {
            List<Made> trace = new ArrayList<>();
            grow(trace, "t-" + nextId++, null, 0, Way.RPC, i, "", 0, TEN_O_CLOCK, 0);
            traces.add(trace);
        }
        List<MessageTree> arrived = traces.stream()
                .flatMap(trace -> trace.stream().map(Made::tree))
                .filter(tree -> random.nextInt(12) > 0)
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(arrived, random);
        Set<String> stored = arrived.stream().map(MessageTree::id).collect(Collectors.toSet());

        try (StoredTraces store = new StoredTraces(directory, 6_000)) {
            store.store(arrived, () -> 1 + random.nextInt(30));
            for (List<Made> trace : traces) {
                check(store, trace, stored);
            }
            store.log.close();
            Files.delete(store.files(".idx").get(1));
            store.open();
            for (List<Made> trace : traces) {
                check(store, trace, stored);
            }
        }
    }

    private void check(StoredTraces store, List<Made> made, Set<String> stored) throws IOException {
        List<Made> present =
                made.stream().filter(one -> stored.contains(one.tree.id())).toList();
        if (present.isEmpty()) {
            assertThat(store.traces.read(made.get(0).tree.id(), trace -> trace)).isEmpty();
            return;
        }
        MessageTree asked = present.get(random.nextInt(present.size())).tree;
        boolean byW3c = asked.w3cIds() != null && random.nextBoolean();
        Trace trace = store.trace(byW3c ? TreeKeys.traceId(asked.w3cIds()).toUpperCase(Locale.ROOT) : asked.id());
        List<String> ids =
                trace.trees().stream().map(tree -> tree.message().id()).toList();

        assertThat(ids)
                .containsExactlyInAnyOrderElementsOf(
                        present.stream().map(one -> one.tree.id()).toList());
        if (!byW3c || stored.contains(made.get(0).tree.id())) {
            assertThat(ids.get(0)).isEqualTo(byW3c ? made.get(0).tree.id() : asked.id());
        }
        Set<String> missing = new HashSet<>();
        for (Made one : made) {
            boolean here = stored.contains(one.tree.id());
            boolean parentHere = stored.contains(one.parentId);
            if (here) {
                Trace.Parent parent =
                        trace.trees().get(ids.indexOf(one.tree.id())).parent();
                Trace.Relation relation =
                        one.way == Way.RPC || one.way == Way.W3C ? Trace.Relation.CALL : Trace.Relation.FORK;
                assertThat(parent)
                        .isEqualTo(
                                parentHere
                                        ? new Trace.Parent(ids.indexOf(one.parentId), one.parentSpan, relation)
                                        : null);
                if (one.parentId != null && !parentHere) {
                    missing.add(one.idIfMissing);
                }
                if (!one.tree.rootId().isEmpty() && !stored.contains(one.tree.rootId())) {
                    missing.add(one.tree.rootId());
                }
            } else if (parentHere && one.way != Way.W3C) {
                missing.add(one.tree.id());
            }
        }
        assertThat(trace.missing()).extracting(Trace.Missing::id).containsExactlyInAnyOrderElementsOf(missing);
        assertThat(trace.cut()).isNull();
        checkTimes(trace);
    }

    private static void checkTimes(Trace trace) {
        for (Trace.Tree tree : trace.trees()) {
            for (int span = 0; span < tree.spanCount(); span++) {
                assertThat(tree.selfMicros(span)).isBetween(0L, tree.durationMicros(span));
            }
        }
        Trace.Step first = trace.criticalPath().get(0);
        assertThat(trace.criticalPath().stream().mapToLong(Trace.Step::micros).sum())
                .isEqualTo(trace.trees().get(first.tree()).durationMicros(first.span()));
        assertThat(trace.criticalPath()).allMatch(step -> step.micros() >= 0);
    }

    /** Every third trace has W3C ids, and links by them alone. */
    private void grow(
            List<Made> trace,
            String id,
            @Nullable String parentId,
            int parentSpan,
            Way way,
            long number,
            String rootId,
            long parentW3cSpan,
            long start,
            int depth) {
        boolean w3c = number % 3 == 0;
        int place = trace.size();
        trace.add(null);
        Span.Builder root = timed("URL", start).child(timed("SQL", start).build());
        int children = depth < 3 ? random.nextInt(4) : 0;
        for (int span = 2; span < 2 + children; span++) {
            String child = "t-" + nextId++;
            Way childWay = w3c ? Way.W3C : Way.values()[random.nextInt(4)];
            long w3cSpan = nextId;
            long at = start + random.nextInt(20);
            root.child(link(childWay, child, w3cSpan, at).build());
            grow(trace, child, id, span, childWay, number, rootId.isEmpty() ? id : rootId, w3cSpan, at, depth + 1);
        }
        MessageTree.Builder tree = MessageTree.builder(
                        new Origin("d" + depth, "", "h" + random.nextInt(2)), root.build())
                .id(id);
        if (w3c) {
            tree.w3cIds(new W3cIds(0xABCDEFL, number, -1L - place, parentW3cSpan));
        } else if (parentId != null) {
            tree.parentId(parentId).rootId(rootId);
        }
        String parentName = w3c ? HexFormat.of().toHexDigits(parentW3cSpan) : String.valueOf(parentId);
        trace.set(place, new Made(tree.build(), parentId, parentSpan, way, parentName));
    }

    private Span.Builder link(Way way, String child, long w3cSpan, long at) {
        return switch (way) {
            case RPC -> Span.builder(SpanKind.EVENT, "RemoteCall", "", at).data(child);
            case RUN_AWAY ->
                Span.builder(SpanKind.EVENT, "RemoteCall", "RunAway", at).data(child + "=Async:task");
            case TAGGED ->
                Span.builder(SpanKind.EVENT, "RemoteCall", "Tagged", at).data(child + "=reply");
            case DETACHED -> timed("Detached", at).data("#=" + child);
            case W3C ->
                timed("Call", at)
                        .detail(SpanDetail.newBuilder().setW3CSpanId(w3cSpan).build());
        };
    }

    private Span.Builder timed(String type, long earliest) {
        return Blocks.call(type, "n", earliest + random.nextInt(10)).durationMicros(1 + random.nextInt(40_000));
    }
}

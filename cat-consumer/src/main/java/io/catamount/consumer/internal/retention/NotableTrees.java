package io.catamount.consumer.internal.retention;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.catamount.common.block.Block;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.message.MessageId;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.internal.log.file.TreeFilter;
import io.catamount.consumer.store.Resolution;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Picks the trees that a report links to, and those that failed or were slow. It serves one segment, on one thread. */
final class NotableTrees implements TreeFilter {
    /** In an outage every tree is notable. Keeping them all would make no room. */
    private static final int SHARE_KEPT = 10;

    private static final int ALWAYS_KEPT = 50;
    private static final int MAX_LINKS = 200_000;

    private record Hour(String domain, long startMillis) {}

    /** The linked ids' numbers by their prefix, so that no id has to be spelled out to be looked up. */
    private record Links(Map<String, Set<Long>> numbers, int size) {}

    private final RetentionEnforcer.Analyzers analyzers;
    private final long slowMicros;
    private final Cache<Hour, Links> links = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(MAX_LINKS)
            .<Hour, Links>weigher((hour, found) -> found.size + 1)
            .build();

    NotableTrees(RetentionEnforcer.Analyzers analyzers, Duration slow) {
        this.analyzers = analyzers;
        this.slowMicros = TimeUnit.MICROSECONDS.convert(slow);
    }

    @Override
    public BitSet select(Block block) {
        Trees trees = block.trees();
        Spans spans = block.spans();
        BitSet selected = new BitSet();
        Map<Hour, Links> linksOfBlock = new HashMap<>();
        int quota = ALWAYS_KEPT + trees.count() / SHARE_KEPT;
        for (int tree = 0; tree < trees.count(); tree++) {
            String domain = trees.originByNumber(trees.originNumber(tree)).domain();
            MessageId id = linkTo(trees, tree);
            Set<Long> linked = linksOfBlock
                    .computeIfAbsent(
                            new Hour(domain, Resolution.HOUR.floor(trees.startMillis(tree))),
                            hour -> links.get(hour, this::load))
                    .numbers
                    .getOrDefault(id.prefix(), Set.of());
            if (linked.contains(id.number()) || (isFailedOrSlow(spans, spans.root(tree)) && quota-- > 0)) {
                selected.set(tree);
            }
        }
        return selected;
    }

    private static MessageId linkTo(Trees trees, int tree) {
        MessageId own = trees.id(tree);
        return own.prefix().isEmpty() && own.number() == MessageId.NO_NUMBER
                ? MessageId.parse(TreeKeys.traceId(trees.w3cIds(tree)))
                : own;
    }

    private boolean isFailedOrSlow(Spans spans, int root) {
        for (int span = root; span < spans.end(root); span++) {
            if (spans.failed(span)) {
                return true;
            }
        }
        return spans.durationMicros(root) >= slowMicros;
    }

    private Links load(Hour hour) {
        Set<String> ids = analyzers.linkedTraces(hour.domain, hour.startMillis);
        return new Links(
                ids.stream()
                        .map(MessageId::parse)
                        .collect(Collectors.groupingBy(
                                MessageId::prefix, Collectors.mapping(MessageId::number, Collectors.toSet()))),
                ids.size());
    }
}

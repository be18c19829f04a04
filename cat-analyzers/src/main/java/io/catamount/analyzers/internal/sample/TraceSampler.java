package io.catamount.analyzers.internal.sample;

import io.catamount.common.block.Block;
import io.catamount.common.block.Trees;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.scan.BlockReader;
import io.catamount.consumer.internal.scan.BlockScan;
import io.catamount.consumer.internal.scan.ScanJob;
import io.catamount.consumer.names.NameRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads blocks into a {@link TraceSample}. Probes, heartbeats and calls that a client added up are no traces. For one thread. */
public final class TraceSampler implements BlockReader {
    public static final ScanJob<SampleQuery, TraceSample.Part> JOB =
            new ScanJob<>("traceSample", SampleQuery.class, TraceSample.Part.class, TraceSampler::scan);

    /** How far a client's clock may be ahead, with its trees still found in a brief window. */
    private static final long SKEW_MILLIS = 1_000;

    private final String environment;
    private final TraceSample sample;
    private SampleQuery.Window window = new SampleQuery.Window(0, 0, 0, false);

    private TraceSampler(String environment, long maxBytes) {
        this.environment = environment;
        sample = new TraceSample(new SampleDictionary(), maxBytes);
    }

    private static TraceSample.Part scan(SampleQuery query, BlockScan blocks) {
        List<TraceSampler> samplers =
                blocks.newReaders(() -> new TraceSampler(query.environment(), query.maxBytes() / blocks.threads()));
        for (SampleQuery.Window window : query.windows()) {
            samplers.forEach(sampler -> sampler.window = window);
            blocks.read(
                    ServiceKey.allOf(query.environment()).toString(),
                    window.fromMillis(),
                    window.toMillis() + window.marginMillis(),
                    window.brief() ? window.fromMillis() - SKEW_MILLIS : 0,
                    samplers);
        }
        TraceSample merged = new TraceSample(new SampleDictionary(), query.maxBytes());
        samplers.forEach(sampler -> merged.merge(sampler.sample.toPart()));
        return merged.toPart();
    }

    @Override
    public void read(Block block, NameRules rules) {
        Trees trees = block.trees();
        @Nullable Boolean[] isWanted = new Boolean[trees.originCount()];
        TreeCopier copier = null;
        for (int tree = 0; tree < trees.count(); tree++) {
            long start = trees.startMillis(tree);
            if (start < window.fromMillis() || start >= window.toMillis() + window.marginMillis()) {
                continue;
            }
            int origin = trees.originNumber(tree);
            String domain = trees.originByNumber(origin).domain();
            Boolean wanted = isWanted[origin];
            if (wanted == null) {
                wanted = ServiceKey.parse(domain).environment().equals(environment);
                isWanted[origin] = wanted;
            }
            long traceHash = wanted ? TreeIds.traceHash(trees, tree) : 0;
            if (wanted && sample.keeps(domain, traceHash)) {
                copier = copier != null ? copier : new TreeCopier(block, rules.labelsOf(block), sample.dictionary);
                SampledTree copy = copier.copy(tree, traceHash, start >= window.toMillis());
                if (copy != null) {
                    sample.add(copy);
                }
            }
        }
    }
}

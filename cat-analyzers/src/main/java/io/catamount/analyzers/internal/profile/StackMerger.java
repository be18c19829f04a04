package io.catamount.analyzers.internal.profile;

import io.catamount.common.block.Block;
import io.catamount.common.block.Trees;
import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.internal.profile.StackSample;
import io.catamount.common.message.Origin;
import io.catamount.consumer.internal.scan.BlockReader;
import io.catamount.consumer.internal.scan.BlockScan;
import io.catamount.consumer.internal.scan.ScanJob;
import io.catamount.consumer.names.FoldedLabels;
import io.catamount.consumer.names.NameRules;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Adds the samples that a query takes to a {@link StackTable}. For one thread. */
final class StackMerger implements BlockReader {
    static final ScanJob<ProfileQuery, Part> JOB =
            new ScanJob<>("profile", ProfileQuery.class, Part.class, StackMerger::scan);

    private static final int MAX_TYPES = 100;

    /** The types are those of the requests that were sampled. */
    @SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes the bytes.
    record Part(byte[] table, Set<String> types) {}

    private final ProfileQuery query;
    private final StackTable table = new StackTable();
    private final Set<String> types = new HashSet<>();

    private StackMerger(ProfileQuery query) {
        this.query = query;
    }

    private static Part scan(ProfileQuery query, BlockScan blocks) {
        List<StackMerger> readers = blocks.newReaders(() -> new StackMerger(query));
        blocks.readProfiles(query.domain(), query.fromMillis(), query.toMillis(), query.host(), null, 0, readers);
        StackMerger all = readers.get(0);
        readers.stream().skip(1).forEach(reader -> {
            all.table.merge(reader.table.toBytes());
            all.types.addAll(reader.types);
        });
        return new Part(all.table.toBytes(), all.types);
    }

    @Override
    public void read(Block block, NameRules rules) {
        Trees trees = block.trees();
        FoldedLabels labels = rules.labelsOf(block);
        for (int tree = 0; tree < trees.count(); tree++) {
            Origin origin = trees.originByNumber(trees.originNumber(tree));
            if (block.spans().isProfile(tree)
                    && trees.startMillis(tree) >= query.fromMillis()
                    && trees.startMillis(tree) < query.toMillis()
                    && ProfileQuery.is(query.domain(), origin.domain())
                    && ProfileQuery.is(query.host(), origin.host())
                    && ProfileQuery.is(
                            query.version(), trees.resource(tree).getOrDefault(ResourceAttributes.VERSION, ""))) {
                for (StackSample sample : StackProfile.of(block.tree(tree).root()).samples) {
                    if (query.takes(sample, labels)) {
                        table.add(sample, true);
                        if (types.size() < MAX_TYPES) {
                            types.add((query.names(sample.request, labels) ? sample.request : sample.span).type);
                        }
                    }
                }
            }
        }
    }
}

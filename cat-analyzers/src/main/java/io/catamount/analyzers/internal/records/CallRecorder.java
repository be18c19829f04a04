package io.catamount.analyzers.internal.records;

import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.message.Origin;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.internal.records.Recorder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The one recorder that all {@link CallReport}s share within a task. */
final class CallRecorder implements Recorder {
    private final CallReader reader;
    private final Map<String, Map<Instance, RecordBuffer>> byDomain = new HashMap<>();
    private final Map<String, Set<Long>> minutesByDomain = new HashMap<>();
    private long bufferBytes;

    // Trees come grouped by origin, so remembering one is enough.
    private @Nullable Origin lastOrigin;
    private Map<String, String> lastResource = Map.of();
    private @Nullable RecordBuffer lastBuffer;

    private record Instance(String host, String version) {}

    CallRecorder(long blockGrowthBytes) {
        reader = new CallReader(blockGrowthBytes);
    }

    static String versionOf(TreeView tree) {
        return KeyLength.shorten(tree.resource().getOrDefault(ResourceAttributes.VERSION, ""));
    }

    @Override
    public void record(TreeView tree) {
        RecordBuffer buffer = bufferOf(tree);
        long before = buffer.heapBytes();
        reader.moveTo(tree);
        buffer.beginTree(tree.timeOf(tree.root()), reader.record);
        try {
            reader.read(tree, buffer);
            buffer.endTree();
        } catch (RuntimeException | Error e) {
            buffer.abandonTree();
            throw e;
        } finally {
            bufferBytes += buffer.heapBytes() - before;
        }
    }

    @SuppressWarnings("ReferenceEquality") // A block makes each of its origins and resources once.
    private RecordBuffer bufferOf(TreeView tree) {
        if (lastBuffer == null || tree.origin() != lastOrigin || tree.resource() != lastResource) {
            lastOrigin = tree.origin();
            lastResource = tree.resource();
            Instance instance = new Instance(KeyLength.shorten(tree.origin().host()), versionOf(tree));
            RecordBuffer known = byDomain.getOrDefault(tree.domain(), Map.of()).get(instance);
            lastBuffer = known != null ? known : newBuffer(tree.domain(), instance);
        }
        return lastBuffer;
    }

    private RecordBuffer newBuffer(String domain, Instance instance) {
        RecordBuffer buffer = new RecordBuffer(
                reader.kinds, new PartEstimate(minutesByDomain.computeIfAbsent(domain, added -> new HashSet<>())));
        byDomain.computeIfAbsent(domain, added -> new HashMap<>()).put(instance, buffer);
        bufferBytes += buffer.heapBytes() + 2L * (instance.host.length() + instance.version.length());
        return buffer;
    }

    @Override
    public void endBlock() {
        lastBuffer = null;
        reader.endBlock();
    }

    @Override
    public long heapBytes() {
        return bufferBytes + reader.kinds.heapBytes();
    }

    @Override
    public Set<String> domains() {
        return byDomain.keySet();
    }

    @Override
    public List<Run> runsOf(String domain, @Nullable String peer, long fromMillis, long toMillis) {
        long peerBit = peer == null ? 0 : CallKinds.bitOf(peer);
        Map<String, RecordRun> byVersion = new HashMap<>();
        byDomain.getOrDefault(domain, Map.of()).forEach((instance, buffer) -> {
            List<RecordRun.Chunk> chunks =
                    peer == null || buffer.mayName(peerBit) ? buffer.chunksIn(fromMillis, toMillis) : List.of();
            if (!chunks.isEmpty()) {
                byVersion
                        .computeIfAbsent(
                                instance.version,
                                version -> new RecordRun(domain, version, reader.kinds.all(), new HashMap<>()))
                        .chunksByHost()
                        .put(instance.host, chunks);
            }
        });
        return List.copyOf(byVersion.values());
    }
}

package io.catamount.consumer.internal.engine;

import io.catamount.common.block.Refusal;
import io.catamount.common.block.RefusalReason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Who was refused lately, and for what exactly. Safe for any thread. */
public final class RecentRefusals {
    public static final int MAX_KEPT = 50;

    private record Key(RefusalReason reason, String domain, String host) {}

    /** Oldest first. */
    private final Map<Key, EngineState.RecentRefusal> kept = new LinkedHashMap<>();

    public synchronized void add(Refusal refusal, long nowMillis) {
        Key key = new Key(refusal.reason(), refusal.domain(), refusal.host());
        EngineState.RecentRefusal earlier = kept.remove(key);
        long count = refusal.count() + (earlier == null ? 0 : earlier.count());
        kept.put(
                key,
                new EngineState.RecentRefusal(key.reason, key.domain, key.host, count, nowMillis, refusal.example()));
        if (kept.size() > MAX_KEPT) {
            kept.remove(kept.keySet().iterator().next());
        }
    }

    public synchronized List<EngineState.RecentRefusal> latestFirst() {
        List<EngineState.RecentRefusal> refusals = new ArrayList<>(kept.values());
        Collections.reverse(refusals);
        return refusals;
    }
}

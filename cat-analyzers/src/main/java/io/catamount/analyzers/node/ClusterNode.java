package io.catamount.analyzers.node;

import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A resource wherever it is called, with a node for each origin that calls it. */
public final class ClusterNode extends StatisticNode {
    /** The origin that stands for all past {@link #MAX_ORIGINS}. */
    public static final String OTHER_ORIGINS = "(other)";

    public static final int MAX_ORIGINS = 1_000;

    private final Resource id;
    private final Windows windows;
    private final Map<String, StatisticNode> origins = new ConcurrentHashMap<>();

    public ClusterNode(Resource id, Windows windows) {
        super(windows);
        this.id = id;
        this.windows = windows;
    }

    public Resource getId() {
        return id;
    }

    /** The caller writes to it as well as to this node. */
    public Node getOrCreateOriginNode(String origin) {
        StatisticNode known = origins.get(origin);
        return known != null ? known : admit(origin);
    }

    private synchronized Node admit(String origin) {
        boolean fits = origins.size() < MAX_ORIGINS || origins.containsKey(origin);
        return origins.computeIfAbsent(fits ? origin : OTHER_ORIGINS, absent -> new StatisticNode(windows));
    }

    public Map<String, StatisticNode> getOriginCountMap() {
        return Collections.unmodifiableMap(origins);
    }
}

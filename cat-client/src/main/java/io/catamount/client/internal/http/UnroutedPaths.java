package io.catamount.client.internal.http;

import io.catamount.common.internal.names.PathIds;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Names the requests that have no route. Anybody can make up paths, so one gets a name of its own only once the
 * application has served it, and only so many do. Safe for any thread.
 */
final class UnroutedPaths {
    static final String UNROUTED = "(unrouted)";
    static final int MAX_NAMES = 1_000;

    private static final int MAX_PATH_CHARS = 256;

    private final Set<String> served = ConcurrentHashMap.newKeySet();

    /** The server would fold the ids too, but by then they would have used up the names. */
    static String shapeOf(String path) {
        return path.length() > MAX_PATH_CHARS ? UNROUTED : PathIds.fold(path);
    }

    boolean isKnown(String shape) {
        return served.contains(shape) && !shape.equals(UNROUTED);
    }

    String nameIfKnown(String shape) {
        return served.contains(shape) ? shape : UNROUTED;
    }

    String admit(String shape) {
        if (!served.contains(shape) && served.size() < MAX_NAMES) {
            synchronized (this) {
                if (served.size() < MAX_NAMES) {
                    served.add(shape);
                }
            }
        }
        return nameIfKnown(shape);
    }
}

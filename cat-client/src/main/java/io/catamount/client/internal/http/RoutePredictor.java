package io.catamount.client.internal.http;

import io.catamount.client.internal.flow.PathTemplate;
import io.catamount.client.internal.flow.ResourceIndex;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the resource whose rules apply to a request that is not routed yet, from the routes of earlier requests. Safe for
 * any thread.
 */
final class RoutePredictor {
    /** A name that is no resource, so that only the rules on all incoming requests apply. */
    static final String NO_NAME = "";

    private static final int MAX_ROUTES = 1_000;
    private static final int MAX_ROUTE_CHARS = 256;

    private final UnroutedPaths paths;
    private final Set<String> known = ConcurrentHashMap.newKeySet();
    private volatile List<PathTemplate> routes = Collections.emptyList();

    RoutePredictor(UnroutedPaths paths) {
        this.paths = paths;
    }

    /** Notes a route that the application gave only once the request had been let in. */
    void learn(String route) {
        if (route.length() <= MAX_ROUTE_CHARS && known.size() < MAX_ROUTES && !known.contains(route)) {
            add(route);
        }
    }

    private synchronized void add(String route) {
        if (known.size() < MAX_ROUTES && known.add(route)) {
            List<PathTemplate> more = new ArrayList<>(routes);
            more.add(new PathTemplate(route));
            more.sort(PathTemplate.CLOSEST_FIRST);
            routes = more;
        }
    }

    /** For a request that no router will submit to flow control later. */
    String withoutRouter(ResourceIndex resources, String path, String shape) {
        if (!resources.hasRequests() || resources.has(path)) {
            return path;
        }
        PathTemplate route = paths.isKnown(shape) ? null : PathTemplate.first(routes, path);
        PathTemplate ruled = resources.templateOf(path);
        if (route != null && (ruled == null || PathTemplate.CLOSEST_FIRST.compare(route, ruled) <= 0)) {
            return resources.of(route.text) != null
                    ? route.text
                    : ruled != null && ruled.covers(route) ? ruled.text : NO_NAME;
        }
        if (!shape.equals(UnroutedPaths.UNROUTED) && resources.of(shape) != null) {
            return shape;
        }
        return ruled != null ? ruled.text : paths.nameIfKnown(shape);
    }

    /** For a routed request: its route if that has rules, or else a rule's template that covers the route. */
    static String afterRouter(ResourceIndex resources, String path, String route) {
        PathTemplate ruled = resources.of(route) == null ? resources.templateOf(path) : null;
        // Spring names its static files /**, and a limit proposed for those must not stop every route.
        return ruled != null && !ruled.text.equals("/**") && ruled.covers(new PathTemplate(route)) ? ruled.text : route;
    }

    /**
     * Null if the route may have rules. Admission then waits for the router, so that a refused call uses up no other rule's
     * quota.
     */
    @Nullable
    String beforeRouter(ResourceIndex resources, String path, String shape) {
        if (!resources.hasRequests() || resources.has(path)) {
            return path;
        }
        if (!shape.equals(UnroutedPaths.UNROUTED) && resources.of(shape) != null) {
            // Such requests have been answered with no route, as by a filter.
            return paths.isKnown(shape) ? shape : null;
        }
        return resources.templateOf(path) != null ? null : NO_NAME;
    }
}

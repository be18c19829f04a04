package io.catamount.analyzers.internal.changes;

import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.calls.SpanRole;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which types of call are made within which. The reports do not say, so it goes by CAT's conventions: calls to the outside
 * are innermost, then come types of the application's own, the quickest first, then services, and then entry points.
 */
final class CallLayers {
    static final String SERVICE = "service";

    /** A set of calls, by any breakdown. The calls of a layer of lesser depth are made within them. */
    record Layer(String name, int depth) {
        boolean isOutgoing() {
            return depth == 0;
        }
    }

    private final Map<String, Layer> byType = new HashMap<>();
    private final Set<String> entryTypes = new HashSet<>();

    CallLayers(RangeComparison comparison) {
        List<String> own = new ArrayList<>();
        comparison.types.forEach((key, pair) -> {
            String type = key.get(0);
            switch (SpanRole.ofTransaction(type)) {
                case SQL -> byType.put(type, outgoing("database"));
                case CACHE -> byType.put(type, outgoing("cache"));
                case CALL -> byType.put(type, outgoing(SERVICE));
                case SEND -> byType.put(type, outgoing("queue"));
                case OTHER ->
                    taggedKind(comparison, pair)
                            .ifPresentOrElse(kind -> byType.put(type, outgoing(kind)), () -> own.add(type));
                case URL, SERVICE, RECEIVE -> own.add(type);
                default -> {}
            }
        });
        own.sort(Comparator.comparingInt(CallLayers::rank)
                .thenComparingDouble(type -> requireNonNull(comparison.types.get(List.of(type)))
                        .before()
                        .percentileMs(50))
                .thenComparing(Comparator.naturalOrder()));
        // The outermost types are entry points, for as long as their calls together do not far exceed the requests.
        double requests = 1.5 * (double) comparison.requests.after().count;
        for (int place = own.size() - 1; place >= 0; place--) {
            String type = own.get(place);
            byType.put(type, new Layer(type, place + 1));
            requests -=
                    (double) requireNonNull(comparison.types.get(List.of(type))).after().count;
            if (requests >= 0 || entryTypes.isEmpty()) {
                entryTypes.add(type);
            }
        }
    }

    /** For a kind of the dependency report. */
    static Layer outgoing(String kind) {
        return new Layer(kind.equals("address") ? SERVICE : kind, 0);
    }

    /** Null for a type that only wraps other calls. */
    @Nullable
    Layer of(String type) {
        return byType.get(type);
    }

    boolean isEntry(String type) {
        return entryTypes.contains(type);
    }

    /** A client with tags may give its outgoing calls any type. Such a type has the same count and mean as one kind of edge. */
    private static Optional<String> taggedKind(RangeComparison comparison, RowPair type) {
        Map<String, Long> calls = new TreeMap<>();
        Map<String, Double> millis = new HashMap<>();
        comparison.downstreams.forEach((edge, pair) -> {
            String kind = outgoing(edge.get(0)).name();
            calls.merge(kind, pair.before().count, Long::sum);
            millis.merge(kind, (double) pair.before().count * pair.before().meanMs(), Double::sum);
        });
        RowSummary own = type.before();
        return calls.keySet().stream()
                .filter(kind -> own.count > 0 && calls.getOrDefault(kind, 0L) == own.count)
                .filter(kind -> Math.abs(millis.getOrDefault(kind, 0.0) / (double) own.count - own.meanMs()) < 0.002)
                .findFirst();
    }

    private static int rank(String type) {
        return switch (SpanRole.ofTransaction(type)) {
            case OTHER -> 0;
            case SERVICE -> 1;
            default -> 2;
        };
    }
}

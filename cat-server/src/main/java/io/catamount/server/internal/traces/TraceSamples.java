package io.catamount.server.internal.traces;

import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.profile.Profile;
import io.catamount.analyzers.internal.profile.StackTable;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.internal.profile.StackSample;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.trace.Trace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A trace's stack samples, by the spans that they were taken in or under. For one thread. */
final class TraceSamples {
    private final Trace trace;
    private final Map<Place, List<StackSample>> byPlace = new HashMap<>();
    private final Map<Integer, int[]> parentsByTree = new HashMap<>();

    private record Place(int tree, int span) {}

    TraceSamples(Trace trace, List<MessageTree> profiles) {
        this.trace = trace;
        Map<Long, Place> byId = profiles.isEmpty() ? Map.of() : placesById();
        for (MessageTree profile : profiles) {
            Place request = byId.get(requireNonNull(profile.w3cIds()).parentSpanId());
            for (StackSample sample : StackProfile.of(profile.root()).samples) {
                // A caller's thread only waited for it, and has samples of its own.
                for (Place place = byId.getOrDefault(sample.spanId, request);
                        place != null && isOf(place, profile.origin());
                        place = parentOf(place)) {
                    byPlace.computeIfAbsent(place, absent -> new ArrayList<>()).add(sample);
                    if (place.equals(request)) {
                        break;
                    }
                }
            }
        }
    }

    private Map<Long, Place> placesById() {
        Map<Long, Place> byId = new HashMap<>();
        for (int number = 0; number < trace.trees().size(); number++) {
            Trace.Tree tree = trace.trees().get(number);
            for (int span = 0; span < tree.spanCount(); span++) {
                SpanDetail detail = tree.span(span).detail();
                W3cIds ids = tree.message().w3cIds();
                if (detail != null) {
                    byId.put(detail.getW3CSpanId(), new Place(number, span));
                }
                // The client sends a part of a trace under the id of its root, which may itself follow.
                if (ids != null && span == 0 && tree.span(0).kind() == SpanKind.TRANSACTION) {
                    byId.put(ids.spanId(), new Place(number, 0));
                }
            }
        }
        byId.remove(0L);
        return byId;
    }

    private boolean isOf(Place place, Origin process) {
        Origin origin = trace.trees().get(place.tree).message().origin();
        return origin.domain().equals(process.domain()) && origin.host().equals(process.host());
    }

    private @Nullable Place parentOf(Place place) {
        if (place.span > 0) {
            return new Place(place.tree, parentsByTree.computeIfAbsent(place.tree, this::parentsIn)[place.span]);
        }
        Trace.Parent parent = trace.trees().get(place.tree).parent();
        return parent == null ? null : new Place(parent.tree(), parent.span());
    }

    private int[] parentsIn(int number) {
        Trace.Tree tree = trace.trees().get(number);
        int[] parents = new int[tree.spanCount()];
        int[] open = new int[tree.spanCount()];
        for (int span = 1; span < parents.length; span++) {
            parents[span] = open[tree.depth(span) - 1];
            open[tree.depth(span)] = span;
        }
        return parents;
    }

    Optional<Double> sampledMs(int tree, int span) {
        return Optional.ofNullable(byPlace.get(new Place(tree, span)))
                .map(samples -> TracePager.millis(
                        samples.stream().mapToLong(sample -> sample.micros).sum()));
    }

    Profile profileOf(int tree, int span) {
        StackTable table = new StackTable();
        byPlace.getOrDefault(new Place(tree, span), List.of()).forEach(sample -> table.add(sample, false));
        return Profile.of(table);
    }
}

package io.catamount.analyzers.internal.diagnosis;

import io.catamount.analyzers.internal.profile.Profile;
import io.catamount.analyzers.internal.profile.ProfileQuery;
import io.catamount.analyzers.internal.profile.Profiler;
import io.catamount.common.internal.ResourceAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Names the method behind each of the first causes that blame self time, where the service has stack samples. */
final class MethodBlame {
    /** Each takes two scans. */
    private static final int MAX_CAUSES = 3;

    /** Where only the tail grew, the mean is taken to have grown a little. */
    private static final double EARLIER_PART_OF_A_TAIL = 0.8;

    private final Profiler profiler;
    private final ComparedRanges ranges;

    MethodBlame(Profiler profiler, ComparedRanges ranges) {
        this.profiler = profiler;
        this.ranges = ranges;
    }

    List<Cause> assign(List<Cause> causes) {
        List<Cause> named = new ArrayList<>();
        int asked = 0;
        for (Cause cause : causes) {
            Evidence first = cause.evidence().get(0);
            boolean isOwnCode =
                    first.kind() == Evidence.Kind.SLOWER && !first.subject().containsKey("callee");
            named.add(
                    isOwnCode && asked++ < MAX_CAUSES
                            ? methodBehind(cause, first).map(cause::with).orElse(cause)
                            : cause);
        }
        return named;
    }

    private Optional<Profile.Method> methodBehind(Cause cause, Evidence evidence) {
        Map<String, String> filters = new HashMap<>(evidence.subject());
        cause.particulars().stream()
                .filter(one -> one.key().equals(ResourceAttributes.VERSION))
                .forEach(one -> filters.putIfAbsent("version", one.value()));
        ProfileQuery later = ProfileQuery.of(evidence.key(), ranges.fromMillis(), ranges.toMillis(), filters, true);
        filters.keySet().removeAll(Set.of("host", "version"));
        return profiler.grownMost(
                later,
                ProfileQuery.of(evidence.key(), ranges.earlierFromMillis(), ranges.earlierToMillis(), filters, true),
                filters.containsKey("percentile")
                        ? EARLIER_PART_OF_A_TAIL
                        : Math.min(1, evidence.before() / evidence.after()));
    }
}

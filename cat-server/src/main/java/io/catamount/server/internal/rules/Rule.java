package io.catamount.server.internal.rules;

import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An alert rule as people write it. {@link RuleChecker} says whether it makes sense, and docs/alerts.md what it means.
 *
 * @param domain a name or a pattern. Each domain that fits is judged apart
 * @param where patterns for some of the source's dimensions. Rows that fit are summed
 * @param per the dimensions whose values are judged apart
 * @param conditions any of which makes it fire
 */
public record Rule(
        String name,
        Optional<String> description,
        Optional<Boolean> enabled,
        Source source,
        Optional<String> domain,
        Optional<Map<String, String>> where,
        Optional<Map<String, List<String>>> except,
        Optional<List<String>> per,
        Optional<String> zone,
        Optional<Integer> recoverMinutes,
        List<Condition> conditions) {

    public boolean isEnabled() {
        return enabled.orElse(true);
    }

    /** The server's own figures belong to no domain. */
    public Glob domains() {
        return new Glob(source == Source.SERVER ? "" : domain.orElse("*"));
    }

    public Map<String, String> filters() {
        return where.orElse(Map.of());
    }

    public Map<String, List<String>> exclusions() {
        return except.orElse(Map.of());
    }

    public List<String> apart() {
        return per.orElse(List.of());
    }

    public ZoneId zoneId() {
        return ZoneId.of(zone.orElse("UTC"));
    }

    public int healthyMinutesToRecover() {
        return recoverMinutes.orElse(1);
    }

    /** Every condition, and those joined to them. */
    public List<Condition> checks() {
        return conditions.stream()
                .flatMap(condition -> condition.withJoined().stream())
                .toList();
    }

    /** Whether the other watches the same things, so that its alerts can take over from this one's. */
    public boolean watchesTheSameAs(Rule other) {
        return source == other.source
                && domain.orElse("*").equals(other.domain.orElse("*"))
                && filters().equals(other.filters())
                && summedExclusions().equals(other.summedExclusions())
                && apart().equals(other.apart());
    }

    /** Those that change what is summed under a key. The others only take whole keys away. */
    private Map<String, List<String>> summedExclusions() {
        Map<String, List<String>> summed = new HashMap<>(exclusions());
        apart().forEach(summed::remove);
        return summed;
    }
}

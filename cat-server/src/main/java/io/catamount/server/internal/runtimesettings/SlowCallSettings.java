package io.catamount.server.internal.runtimesettings;

import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.analyzers.slow.SlowThresholds.Kind;
import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.Doc;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** From how many milliseconds a call is slow. */
@Doc(name = "SlowCalls")
public record SlowCallSettings(
        @Doc(
                value = "A kind that is left out has its standard threshold.",
                schema = "propertyNames: {" + KINDS + "}, additionalProperties: {" + MILLIS + "}")
        Map<String, Long> ms,

        List<OfDomain> domains) {
    private static final long MAX_MILLIS = Duration.ofDays(1).toMillis();
    static final String KINDS = "enum: [url, sql, call, service, cache]";
    static final String MILLIS = "minimum: 1, maximum: 86400000";

    /** An exception for one domain. */
    @Doc(name = "DomainSlowCalls")
    public record OfDomain(
            String domain,
            @Doc(schema = KINDS) String kind,
            @Doc(schema = MILLIS) long ms) {}

    public SlowCallSettings {
        Map<String, Long> everyKind = new LinkedHashMap<>();
        Stream.of(Kind.values())
                .forEach(kind -> everyKind.put(kind.label(), kind.standard().toMillis()));
        everyKind.putAll(ms);
        ms = everyKind;
    }

    static SlowCallSettings of(SlowThresholds slow) {
        Map<String, Long> ms = new HashMap<>();
        slow.everywhere().forEach((kind, from) -> ms.put(kind.label(), from.toMillis()));
        List<OfDomain> domains = new ArrayList<>();
        new TreeMap<>(slow.byDomain())
                .forEach((domain, own) -> new TreeMap<>(own)
                        .forEach((kind, from) -> domains.add(new OfDomain(domain, kind.label(), from.toMillis()))));
        return new SlowCallSettings(ms, domains);
    }

    SlowThresholds checked() {
        Map<Kind, Duration> everywhere = new EnumMap<>(Kind.class);
        ms.forEach((kind, from) -> everywhere.put(kindNamed("ms." + kind, kind), threshold("ms." + kind, from)));
        Map<String, Map<Kind, Duration>> byDomain = new HashMap<>();
        SettingChecks.each("domains", domains, (at, one) -> {
            Duration earlier = byDomain.computeIfAbsent(
                            SettingChecks.text(at + ".domain", one.domain()), absent -> new EnumMap<>(Kind.class))
                    .put(kindNamed(at + ".kind", one.kind()), threshold(at + ".ms", one.ms()));
            if (earlier != null) {
                throw new BadFieldException(
                                at + ".kind",
                                "The kind " + one.kind() + " is listed twice for \"" + one.domain() + "\".")
                        .because("duplicate");
            }
        });
        return new SlowThresholds(everywhere, byDomain);
    }

    private static Duration threshold(String field, long millis) {
        if (millis < 1 || millis > MAX_MILLIS) {
            throw new BadFieldException(field, "A threshold must be from 1 ms to a day, and " + millis + " ms is not.")
                    .atLeast(1)
                    .atMost(MAX_MILLIS);
        }
        return Duration.ofMillis(millis);
    }

    private static Kind kindNamed(String field, String label) {
        return Stream.of(Kind.values())
                .filter(kind -> kind.label().equals(label))
                .findFirst()
                .orElseThrow(() -> new BadFieldException(
                        field, "A kind must be url, sql, call, service or cache, not \"" + label + "\"."));
    }
}

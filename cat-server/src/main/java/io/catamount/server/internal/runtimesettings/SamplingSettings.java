package io.catamount.server.internal.runtimesettings;

import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.Doc;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** The share of trees that clients send whole. */
@Doc(name = "Sampling")
public record SamplingSettings(@Doc(schema = SHARE) double share, List<OfDomain> domains) {
    private static final double LEAST_SHARE = 0.0001;
    static final String SHARE = "minimum: 0.0001, maximum: 1";

    /** An exception for one domain. */
    @Doc(name = "DomainSampling")
    public record OfDomain(
            String domain, @Doc(schema = SHARE) double share) {}

    static SamplingSettings of(double share, Map<String, Double> byDomain) {
        return new SamplingSettings(
                share,
                new TreeMap<>(byDomain)
                        .entrySet().stream()
                                .map(entry -> new OfDomain(entry.getKey(), entry.getValue()))
                                .toList());
    }

    ToDoubleFunction<String> checked() {
        checkShare("share", share);
        Set<String> seen = new HashSet<>();
        SettingChecks.each("domains", domains, (at, one) -> {
            if (!seen.add(SettingChecks.text(at + ".domain", one.domain()))) {
                throw new BadFieldException(at + ".domain", "\"" + one.domain() + "\" is listed twice.")
                        .because("duplicate");
            }
            checkShare(at + ".share", one.share());
        });
        return lookUp();
    }

    ToDoubleFunction<String> lookUp() {
        Map<String, Double> byDomain = domains.stream().collect(Collectors.toMap(OfDomain::domain, OfDomain::share));
        return domain -> byDomain.getOrDefault(domain, share);
    }

    private static void checkShare(String field, double share) {
        if (!(share >= LEAST_SHARE && share <= 1)) {
            throw new BadFieldException(field, "A share must be from 0.0001 to 1, and " + share + " is not.")
                    .atLeast(LEAST_SHARE)
                    .atMost(1);
        }
    }
}

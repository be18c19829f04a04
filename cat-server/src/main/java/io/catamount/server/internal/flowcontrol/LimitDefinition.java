package io.catamount.server.internal.flowcontrol;

import com.fasterxml.jackson.annotation.JsonValue;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.limits.BadLimitException;
import io.catamount.common.internal.limits.LimitCheck;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.schema.LimitRule;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A rule of flow control, as people write it and the store keeps it. */
@Doc(name = "Limit")
public record LimitDefinition(
        String name,
        Kind kind,

        @Doc("Only there. By default it applies in each separately.")
        Optional<String> environment,

        @Doc("Likewise.") Optional<String> namespace,
        Optional<String> type,
        Optional<String> resource,
        Optional<Double> limit,
        Optional<Boolean> shadow,
        Optional<Boolean> shared,
        Optional<String> caller,
        Optional<List<String>> callers,
        Optional<String> parameter,
        Optional<Map<String, Double>> exceptions,
        Optional<Integer> burst,
        Optional<Boolean> pace,
        Optional<Integer> maxWaitMs,
        Optional<Integer> warmUpSeconds,
        Optional<Integer> windowMs,
        Optional<Integer> openSeconds,
        Optional<Integer> minCalls,
        Optional<Integer> slowMs) {
    /** As in {@link LimitRule.Kind}. */
    @Doc(name = "LimitKind")
    public enum Kind {
        RATE,
        CONCURRENCY,
        ALLOW,
        DENY,
        SLOW_RATIO,
        ERROR_RATIO,
        ERROR_COUNT,
        MEAN_MS,
        CPU,
        LOAD;

        @JsonValue
        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    boolean appliesTo(ServiceKey service) {
        return new ServiceSelector("", environment, namespace).describes(service);
    }

    /** What clients are sent, with the defaults filled in. */
    LimitRule toRule() {
        LimitRule.Builder rule = LimitRule.newBuilder()
                .setName(name)
                .setKind(LimitRule.Kind.valueOf(kind.name()))
                .setType(type.orElse(""))
                .setResource(resource.orElse(""))
                .setLimit(limit.orElse(0.0))
                .setShadow(shadow.orElse(false))
                .setShared(shared.orElse(false))
                .setCaller(caller.orElse(""))
                .addAllCallers(callers.orElse(List.of()))
                .setParameter(parameter.orElse(""))
                .putAllExceptions(exceptions.orElse(Map.of()))
                .setBurst(burst.orElse(0))
                .setPace(pace.orElse(false))
                .setWarmUpSeconds(warmUpSeconds.orElse(0))
                .setSlowMs(slowMs.orElse(0));
        boolean breaker = LimitCheck.isBreaker(rule.getKind());
        return rule.setMaxWaitMs(maxWaitMs.orElse(rule.getPace() ? LimitCheck.DEFAULT_MAX_WAIT_MS : 0))
                .setWindowMs(windowMs.orElse(LimitCheck.hasWindow(rule.build()) ? LimitCheck.DEFAULT_WINDOW_MS : 0))
                .setOpenSeconds(openSeconds.orElse(breaker ? LimitCheck.DEFAULT_OPEN_SECONDS : 0))
                .setMinCalls(minCalls.orElse(breaker ? LimitCheck.DEFAULT_MIN_CALLS : 0))
                .build();
    }

    /** Throws a {@link BadFieldException} whose path begins with the given one. */
    void check(String path) {
        LimitRule rule = toRule();
        if (limit.isEmpty() && !LimitCheck.isCallerList(rule.getKind())) {
            throw new BadFieldException(path + ".limit", "give one.").because("required");
        }
        Map.of("environment", environment, "namespace", namespace).forEach((field, label) -> {
            if (label.filter(text -> text.isBlank() || text.contains("*") || text.contains(","))
                    .isPresent()) {
                throw new BadFieldException(path + "." + field, "name one, or leave it out for all.");
            }
        });
        // An empty one is more likely a slip than a wish to limit everything.
        if (resource.filter(String::isBlank).isPresent()) {
            throw new BadFieldException(
                    path + ".resource", "it is empty. To limit all incoming requests, leave it out.");
        }
        try {
            LimitCheck.check(rule);
        } catch (BadLimitException e) {
            BadFieldException bad = new BadFieldException(path + "." + e.field, e.complaint);
            throw e.most > 0 ? bad.atLeast(e.least).atMost(e.most) : bad;
        }
    }
}

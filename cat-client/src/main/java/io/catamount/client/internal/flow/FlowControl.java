package io.catamount.client.internal.flow;

import io.catamount.common.internal.limits.LimitCheck;
import io.catamount.common.internal.names.NameFolder;
import io.catamount.common.schema.LimitRule;
import io.catamount.common.schema.LimitRule.Kind;
import io.catamount.common.schema.NameFolding;
import io.catamount.common.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the rules in force, and decides on calls. Safe for any thread. It keeps nothing about a resource that has no rule.
 *
 * <p>It uses the monotonic clock, so a step of the wall clock changes nothing. That clock is aligned with wall time once, so
 * that the windows of circuit breakers begin on round times.
 */
public final class FlowControl {
    private static final int MAX_KEYS = 50_000;
    private static final int MAX_KEYS_OF_A_RULE = 4_000;
    /** A caller's window takes about as much heap as this many values of a parameter. */
    private static final int KEYS_FOR_A_CALLER = 10;

    public final MachineLoad machine = new MachineLoad();

    private final Clock clock;
    private final long epochOffset;
    private final ResourceGuard incoming = new ResourceGuard();
    private volatile ResourceIndex resources = new ResourceIndex(
            Collections.emptyMap(), Collections.emptyList(), new NameFolder(NameFolding.getDefaultInstance()));
    private List<LimitRule> own = Collections.emptyList();
    private List<LimitRule> pushed = Collections.emptyList();

    public FlowControl(Clock clock) {
        this.clock = clock;
        epochOffset = clock.millis() * Limiter.MILLI - clock.nanos();
    }

    long now() {
        return clock.nanos() + epochOffset;
    }

    /**
     * Applies the rules on the name, on the folded name that reports use, and on all incoming requests, and counts the call
     * if it is admitted. Null if no rule applies but those of the earlier decision.
     */
    public @Nullable FlowDecision admit(
            GuardedCall call,
            String name,
            @Nullable Object @Nullable [] arguments,
            boolean urgent,
            long nanos,
            @Nullable FlowDecision earlier) {
        ResourceIndex known = resources;
        String reported = known.reportedName(call.type(), name);
        // Every thread locks in one order: all incoming requests first, and then by name.
        int order = name.compareTo(reported);
        GuardChain all = ask(known.guards.get(order > 0 ? name : reported), call, arguments, earlier, null);
        if (order != 0) {
            all = ask(known.guards.get(order > 0 ? reported : name), call, arguments, earlier, all);
        }
        if (incoming.rules.length > 0 && call.isIncoming()) {
            all = ask(incoming, call, arguments, earlier, all);
        }
        if (all == null) {
            return null;
        }
        FlowDecision decision = new FlowDecision(this, nanos + epochOffset, all, earlier);
        all.decide(all, call, urgent, decision);
        return decision;
    }

    private static @Nullable GuardChain ask(
            @Nullable ResourceGuard guard,
            GuardedCall call,
            @Nullable Object @Nullable [] arguments,
            @Nullable FlowDecision earlier,
            @Nullable GuardChain next) {
        return guard == null || (earlier != null && earlier.hasPassed(guard))
                ? next
                : new GuardChain(guard, call, arguments, next);
    }

    public ResourceIndex resources() {
        return resources;
    }

    /** The application's own rules, in place of those before. They must have been checked. */
    public synchronized void setOwn(List<LimitRule> rules) {
        own = new ArrayList<>(rules);
        install(resources.folding);
    }

    /** The same for the server's, with this instance's share as the limit of each shared one. */
    public synchronized void setPushed(List<LimitRule> rules, NameFolding names) {
        pushed = new ArrayList<>(rules);
        install(names.equals(resources.folding.settings) ? resources.folding : new NameFolder(names));
    }

    private void install(NameFolder folding) {
        List<LimitRule> all = new ArrayList<>(own);
        all.addAll(pushed);
        long keyed = all.stream()
                .filter(rule ->
                        !rule.getParameter().isEmpty() || rule.getCaller().equals(LimitCheck.EACH_CALLER))
                .count();
        int maxKeys = (int) Math.min(MAX_KEYS_OF_A_RULE, MAX_KEYS / Math.max(1, keyed));
        Map<String, List<LimitRule>> byResource = all.stream().collect(Collectors.groupingBy(LimitRule::getResource));
        fill(incoming, byResource.getOrDefault("", Collections.emptyList()), maxKeys);
        byResource.remove("");

        Map<String, ResourceGuard> next = new HashMap<>();
        byResource.forEach((resource, rules) -> {
            ResourceGuard guard = resources.guards.getOrDefault(resource, new ResourceGuard());
            fill(guard, rules, maxKeys);
            next.put(resource, guard);
        });
        resources = new ResourceIndex(next, all, folding);
    }

    /** A rule that differs only in its limit or its shadow flag keeps what it has counted. */
    private void fill(ResourceGuard guard, List<LimitRule> wanted, int maxKeys) {
        Map<LimitRule, ActiveRule> old = new HashMap<>();
        Arrays.stream(guard.rules).forEach(rule -> old.put(rule.shape, rule));
        // A rule in shadow mode must change no decision, so it exempts no caller from the rule for each caller.
        Set<String> namedCallers = wanted.stream()
                .filter(rule -> !rule.getShadow())
                .map(LimitRule::getCaller)
                .collect(Collectors.toSet());
        ActiveRule[] rules = new ActiveRule[wanted.size()];
        for (int i = 0; i < rules.length; i++) {
            LimitRule shape = ActiveRule.shapeOf(wanted.get(i));
            ActiveRule kept = old.remove(shape);
            rules[i] = kept != null ? kept : new ActiveRule(shape, machine);
        }
        synchronized (guard) {
            for (int i = 0; i < rules.length; i++) {
                rules[i].limit = wanted.get(i).getLimit();
                rules[i].shadow = wanted.get(i).getShadow();
                rules[i].maxKeys = rules[i].parameter.isEmpty() ? Math.max(1, maxKeys / KEYS_FOR_A_CALLER) : maxKeys;
                rules[i].namedCallers = namedCallers;
            }
            guard.rules = rules;
        }
    }

    public boolean needsMachineLoad() {
        return Arrays.stream(incoming.rules)
                .anyMatch(rule -> rule.shape.getKind() == Kind.CPU || rule.shape.getKind() == Kind.LOAD);
    }

    /** Those in shadow mode refuse nothing, and are left out. */
    public List<String> openBreakers() {
        List<String> open = new ArrayList<>();
        forEachRule(rule -> {
            if (rule.sharedLimiter instanceof CircuitBreaker
                    && ((CircuitBreaker) rule.sharedLimiter).isOpen()
                    && !rule.shadow) {
                open.add(rule.name);
            }
        });
        return open;
    }

    /** The calls that each shared rule was offered since this was last asked. */
    public Map<String, Long> takeDemand() {
        Map<String, Long> demand = new HashMap<>();
        forEachRule(rule -> {
            if (rule.shape.getShared()) {
                demand.put(rule.name, rule.offered);
                rule.offered = 0;
            }
        });
        return demand;
    }

    /** The calls that each rule has seen since this was last asked, for the rules that had any. */
    public Map<String, Long> takeSeen() {
        Map<String, Long> seen = new HashMap<>();
        forEachRule(rule -> {
            if (rule.seen > 0) {
                seen.merge(rule.name, rule.seen, Long::sum);
                rule.seen = 0;
            }
        });
        return seen;
    }

    private void forEachRule(Consumer<ActiveRule> action) {
        Stream.concat(Stream.of(incoming), resources.guards.values().stream()).forEach(guard -> {
            synchronized (guard) {
                Arrays.stream(guard.rules).forEach(action);
            }
        });
    }
}

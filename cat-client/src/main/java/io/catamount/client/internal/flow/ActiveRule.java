package io.catamount.client.internal.flow;

import io.catamount.common.internal.limits.LimitCheck;
import io.catamount.common.schema.LimitRule;
import io.catamount.common.schema.LimitRule.Kind;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One rule in force, with its state. Its {@link ResourceGuard}'s lock guards all that is not final. */
final class ActiveRule {
    private static final int MAX_KEY_CHARS = 48;
    private static final Limiter ALWAYS_REFUSES = (now, limit, urgent) -> Limiter.REFUSED;
    private static final Limiter ALWAYS_ADMITS = (now, limit, urgent) -> 0;

    /** The rule without its limit and its shadow flag, which can change while the state is kept. */
    final LimitRule shape;

    final String name;
    final String parameter;
    final Limiter sharedLimiter;

    private final boolean needsCaller;
    private final String type;
    private final String caller;
    private final MachineLoad machine;
    /** For each caller or value, least recently used first. Null if there is one limiter for all. */
    private final @Nullable Map<String, Limiter> limitersByKey;

    double limit;
    boolean shadow;
    int maxKeys;
    /** The callers that have rules of their own, and that a rule for each caller therefore skips. */
    Set<String> namedCallers = Collections.emptySet();

    // The calls that it checked, from which the server works out the shares of a shared limit.
    long offered;
    // The calls that it applied to, also those that another rule refused first, for the reports.
    long seen;

    // Its result for the call that is being decided.
    boolean applies;

    @Nullable
    Limiter chosen;

    long wait;

    ActiveRule(LimitRule shape, MachineLoad machine) {
        this.shape = shape;
        this.machine = machine;
        name = shape.getName();
        type = shape.getType();
        caller = shape.getCaller();
        parameter = shape.getParameter();
        needsCaller = !caller.isEmpty() || shape.getCallersCount() > 0;
        sharedLimiter = newLimiter(shape, machine);
        limitersByKey = parameter.isEmpty() && !caller.equals(LimitCheck.EACH_CALLER)
                ? null
                : new LinkedHashMap<>(16, 0.75f, true);
    }

    static LimitRule shapeOf(LimitRule rule) {
        return rule.toBuilder().clearLimit().clearShadow().build();
    }

    /** Whether the call has the type, caller and parameter that the rule is about. */
    boolean appliesTo(GuardedCall call, @Nullable String value) {
        return (type.isEmpty() ? call.takesUntypedRules() : type.equals(call.type()))
                && (caller.isEmpty() || concerns(call.caller()))
                && (parameter.isEmpty() || value != null);
    }

    Limiter limiterFor(GuardedCall call, @Nullable String value) {
        String callCaller = needsCaller ? call.caller() : "";
        if (shape.getCallersCount() > 0) {
            boolean listed = !callCaller.isEmpty() && shape.getCallersList().contains(callCaller);
            return listed == (shape.getKind() == Kind.ALLOW) ? ALWAYS_ADMITS : ALWAYS_REFUSES;
        }
        if (limitersByKey == null) {
            return sharedLimiter;
        }
        String key = value == null ? callCaller : value;
        Limiter limiter = limitersByKey.computeIfAbsent(shortened(key), absent -> newLimiter(shape, machine));
        while (limitersByKey.size() > maxKeys) {
            limitersByKey.remove(limitersByKey.keySet().iterator().next());
        }
        return limiter;
    }

    /** A call whose caller is unknown counts towards no limit on a caller. */
    private boolean concerns(String callCaller) {
        if (callCaller.isEmpty()) {
            return false;
        }
        return caller.equals(LimitCheck.EACH_CALLER) ? !namedCallers.contains(callCaller) : caller.equals(callCaller);
    }

    private static String shortened(String key) {
        return key.length() <= MAX_KEY_CHARS ? key : key.substring(0, MAX_KEY_CHARS) + key.hashCode();
    }

    double limitFor(@Nullable String value) {
        return value == null ? limit : shape.getExceptionsOrDefault(value, limit);
    }

    private static Limiter newLimiter(LimitRule shape, MachineLoad machine) {
        Kind kind = shape.getKind();
        if (kind == Kind.RATE) {
            return newRate(shape);
        }
        return kind == Kind.CONCURRENCY
                ? new ConcurrencyLimiter()
                : LimitCheck.isBreaker(kind)
                        ? new CircuitBreaker(shape)
                        : LimitCheck.isAboutLoad(kind) ? new LoadShedder(kind, machine) : ALWAYS_REFUSES;
    }

    private static Limiter newRate(LimitRule shape) {
        long period = shape.getWindowMs() == 0 ? Limiter.SECOND : shape.getWindowMs() * Limiter.MILLI;
        Limiter rate = shape.getPace()
                ? new PacingLimiter(period, shape.getMaxWaitMs() * Limiter.MILLI)
                : LimitCheck.isTokenBucket(shape)
                        ? new TokenBucket(period, shape.getBurst())
                        : new SlidingWindowLimiter();
        return shape.getWarmUpSeconds() == 0 ? rate : new WarmUpLimiter(rate, shape.getWarmUpSeconds());
    }
}

package io.catamount.common.internal.limits;

import io.catamount.common.schema.LimitRule;
import io.catamount.common.schema.LimitRule.Kind;
import java.util.regex.Pattern;

/** Validates a rule of flow control, for the server that saves it and the client that runs it. */
public final class LimitCheck {
    public static final int MAX_RULES = 1_000;
    public static final String EACH_CALLER = "*";
    public static final int DEFAULT_MAX_WAIT_MS = 500;
    public static final int DEFAULT_WINDOW_MS = 1_000;
    public static final int DEFAULT_OPEN_SECONDS = 10;
    public static final int DEFAULT_MIN_CALLS = 5;

    private static final int MAX_CHARS = 1_024;
    private static final int MAX_ITEMS = 100;
    private static final int BILLION = 1_000_000_000;
    private static final int DAY_SECONDS = 86_400;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._-]{0,99}(?<! )");

    private LimitCheck() {}

    public static boolean isBreaker(Kind kind) {
        return kind == Kind.SLOW_RATIO || kind == Kind.ERROR_RATIO || kind == Kind.ERROR_COUNT;
    }

    public static boolean isCallerList(Kind kind) {
        return kind == Kind.ALLOW || kind == Kind.DENY;
    }

    public static boolean isAboutLoad(Kind kind) {
        return kind == Kind.MEAN_MS || kind == Kind.CPU || kind == Kind.LOAD;
    }

    /** A rate for each value of a parameter, which refuses rather than paces. */
    public static boolean isTokenBucket(LimitRule rule) {
        return rule.getKind() == Kind.RATE && !rule.getParameter().isEmpty() && !rule.getPace();
    }

    public static boolean hasWindow(LimitRule rule) {
        return isBreaker(rule.getKind())
                || (rule.getKind() == Kind.RATE && !rule.getParameter().isEmpty());
    }

    /** Throws a {@link BadLimitException}. */
    public static void check(LimitRule rule) {
        require(
                NAME.matcher(rule.getName()).matches(),
                "name",
                "up to 100 letters, digits, spaces, dots, dashes and underscores, starting with a letter or a digit.");
        require(rule.getKind() != Kind.UNKNOWN && rule.getKind() != Kind.UNRECOGNIZED, "kind", "it is not known.");
        checkTarget(rule);
        checkLimit(rule, "limit", rule.getLimit());
        rule.getExceptionsMap().forEach((value, limit) -> {
            text("exceptions", value);
            checkLimit(rule, "exceptions", limit);
        });
        checkShaping(rule);
        checkBreaker(rule);
    }

    private static void checkTarget(LimitRule rule) {
        Kind kind = rule.getKind();
        text("type", rule.getType());
        text("resource", rule.getResource());
        text("caller", rule.getCaller());
        text("parameter", rule.getParameter());
        rule.getCallersList().forEach(caller -> text("callers", caller));
        require(rule.getResource().equals(rule.getResource().trim()), "resource", "it begins or ends with a space.");
        require(!rule.getCallersList().contains(EACH_CALLER), "callers", "they are names, not patterns.");
        boolean named = !rule.getResource().isEmpty();
        require(named || !isBreaker(kind), "resource", "a breaker needs one.");
        require(!named || !isAboutLoad(kind), "resource", "this kind is about all incoming requests.");
        require(
                named
                        || rule.getType().isEmpty()
                        || rule.getType().equals("URL")
                        || rule.getType().equals("Service"),
                "type",
                "without a resource it can only be URL or Service.");
        boolean counts = kind == Kind.RATE || kind == Kind.CONCURRENCY;
        require(counts || rule.getCaller().isEmpty(), "caller", "only a rate or a concurrency takes it.");
        require(counts || rule.getParameter().isEmpty(), "parameter", "only a rate or a concurrency takes it.");
        boolean eachCaller = rule.getCaller().equals(EACH_CALLER);
        require(
                !eachCaller || rule.getParameter().isEmpty(),
                "parameter",
                "a limit is for each caller or for each value, not both.");
        require(
                !rule.getShared()
                        || (counts && !eachCaller && rule.getParameter().isEmpty()),
                "shared",
                "only a rate or a concurrency can be, and not one for each caller or value.");
        require(
                isCallerList(kind) == (rule.getCallersCount() > 0),
                "callers",
                "allow and deny need them, and no other kind takes them.");
        require(rule.getCallersCount() <= MAX_ITEMS, "callers", "at most " + MAX_ITEMS + ".");
        require(
                rule.getExceptionsCount() == 0 || !rule.getParameter().isEmpty(),
                "exceptions",
                "they are values of a parameter.");
        require(rule.getExceptionsCount() <= MAX_ITEMS, "exceptions", "at most " + MAX_ITEMS + ".");
    }

    private static void checkLimit(LimitRule rule, String field, double limit) {
        Kind kind = rule.getKind();
        if (kind == Kind.SLOW_RATIO || kind == Kind.ERROR_RATIO || kind == Kind.CPU) {
            within(limit, 0, 1, field, "a share is from 0 to 1, so 50% is 0.5.");
        }
        within(limit, 0, BILLION, field, "from 0 to " + BILLION + ".");
        require(limit == 0 || !isCallerList(kind), field, "allow and deny take none.");
        require(limit == 0 || limit >= 0.0001, field, "0, or at least 0.0001.");
        boolean whole = kind == Kind.CONCURRENCY
                || kind == Kind.ERROR_COUNT
                || rule.getShared()
                || (kind == Kind.RATE && !rule.getPace());
        require(
                !whole || limit == Math.rint(limit),
                field,
                "a whole number. Only a paced rate that is not shared can be a fraction.");
    }

    private static void checkShaping(LimitRule rule) {
        boolean rate = rule.getKind() == Kind.RATE;
        require(rate || !rule.getPace(), "pace", "only a rate takes it.");
        number("maxWaitMs", rule.getMaxWaitMs(), 0, 60_000, rule.getPace(), "a paced rate");
        number(
                "warmUpSeconds",
                rule.getWarmUpSeconds(),
                0,
                DAY_SECONDS,
                rate && rule.getParameter().isEmpty(),
                "a rate without a parameter");
        number("burst", rule.getBurst(), 0, BILLION, isTokenBucket(rule), "a rate with a parameter and no pace");
        number(
                "windowMs",
                rule.getWindowMs(),
                1,
                DAY_SECONDS * 1_000,
                hasWindow(rule),
                "a breaker, or a rate with a parameter,");
    }

    private static void checkBreaker(LimitRule rule) {
        number("openSeconds", rule.getOpenSeconds(), 1, DAY_SECONDS, isBreaker(rule.getKind()), "a breaker");
        number("minCalls", rule.getMinCalls(), 1, BILLION, isBreaker(rule.getKind()), "a breaker");
        number(
                "slowMs",
                rule.getSlowMs(),
                1,
                DAY_SECONDS * 1_000,
                rule.getKind() == Kind.SLOW_RATIO,
                "a breaker on slow calls");
    }

    private static void number(String field, int value, int least, int most, boolean applies, String whatTakesIt) {
        require(applies || value == 0, field, "only " + whatTakesIt + " takes it.");
        if (applies) {
            within(value, least, most, field, "give one from " + least + " to " + most + ".");
        }
    }

    private static void within(double value, int least, int most, String field, String complaint) {
        if (!(value >= least && value <= most)) {
            throw new BadLimitException(field, complaint, least, most);
        }
    }

    private static void text(String field, String text) {
        require(text.length() <= MAX_CHARS, field, "at most " + MAX_CHARS + " characters.");
    }

    private static void require(boolean holds, String field, String complaint) {
        if (!holds) {
            throw new BadLimitException(field, complaint, 0, 0);
        }
    }
}

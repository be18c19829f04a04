package io.catamount.alerting.internal.rule;

import io.catamount.alerting.internal.rule.Condition.Baseline;
import io.catamount.alerting.internal.rule.Condition.Over;
import io.catamount.common.internal.input.PastedText;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds definitions to their limits and to sense. Each method throws a {@link BadDefinitionException}. */
public final class RuleChecker {
    public static final int MAX_RULES = 20_000;
    public static final int MAX_MINUTES = 1_440;

    /** The figures of the source {@code server}. */
    public static final List<String> SERVER_FIGURES = List.of(
            "lagTrees",
            "refusedTrees",
            "failedWrites",
            "diskShare",
            "diskFreeMb",
            "failingSenders",
            "failingRules",
            "problems");

    private static final double MAX_SLOW_MS = 86_400_000;
    private static final int MAX_SLOS = 1_000;
    private static final int MAX_ROUTES = 1_000;
    private static final int MAX_ITEMS = 100;
    private static final int MAX_CONDITIONS = 10;
    private static final int MAX_CHARS = 1_024;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._-]{0,99}(?<! )");
    private static final Pattern PERCENTILE = Pattern.compile("p([1-9]\\d?|\\d\\d?\\.\\d{0,3}[1-9])");

    private RuleChecker() {}

    /** It passes over the items that are in force, so that one stored under laxer checks holds up no other's edit. */
    public static void check(AlertDefinitions all, AlertDefinitions inForce) {
        each("rules", all.rules(), MAX_RULES, unlessAmong(inForce.rules(), RuleChecker::check));
        each("slos", all.slos(), MAX_SLOS, unlessAmong(inForce.slos(), RuleChecker::check));
        each("routes", all.routes(), MAX_ROUTES, unlessAmong(inForce.routes(), RuleChecker::check));
        distinct("rules", all.rules().stream().map(AlertRule::name).toList());
        distinct("slos", all.slos().stream().map(Slo::name).toList());
    }

    private static <T> BiConsumer<String, T> unlessAmong(List<T> known, BiConsumer<String, T> check) {
        Set<T> passed = new HashSet<>(known);
        return (at, item) -> {
            if (!passed.contains(item)) {
                check.accept(at, item);
            }
        };
    }

    public static void check(String at, AlertRule rule) {
        name(at, rule.name());
        rule.description().ifPresent(text -> text(join(at, "description"), text));
        rule.domain().ifPresent(text -> text(join(at, "domain"), text));
        require(
                rule.source() != RuleSource.SERVER || rule.domain().isEmpty(),
                join(at, "domain"),
                "the server's own figures have no domain.");
        dimensions(at, rule);
        parses(join(at, "zone"), rule::zoneId, "give a name such as Asia/Shanghai, or an offset such as +05:30.");
        between(join(at, "recoverMinutes"), rule.healthyMinutesToRecover(), 1, MAX_MINUTES);
        notEmpty(join(at, "conditions"), rule.conditions());
        each(join(at, "conditions"), rule.conditions(), MAX_CONDITIONS, (path, condition) -> {
            check(path, condition, rule);
            condition
                    .hours()
                    .ifPresent(hours ->
                            parses(join(path, "hours"), () -> ActiveHours.parse(hours), "write them as 09:00-18:00."));
            each(join(path, "and"), condition.and().orElse(List.of()), MAX_CONDITIONS, (inner, joined) -> {
                require(
                        joined.severity().isEmpty()
                                && joined.hours().isEmpty()
                                && joined.and().isEmpty(),
                        inner,
                        "severity, hours and \"and\" belong to the condition above.");
                check(inner, joined, rule);
            });
        });
    }

    private static void dimensions(String at, AlertRule rule) {
        RuleSource source = rule.source();
        Set<String> used = new HashSet<>();
        Map.of("where", rule.filters().keySet(), "except", rule.exclusions().keySet(), "per", rule.apart())
                .forEach((field, names) -> {
                    for (String name : names) {
                        require(
                                source.dimensions.contains(name),
                                join(at, field),
                                source.label() + " has " + String.join(", ", source.dimensions) + ", and no \"" + name
                                        + "\".");
                        used.add(name);
                    }
                });
        require(Set.copyOf(rule.apart()).size() == rule.apart().size(), join(at, "per"), "name each dimension once.");
        rule.filters().forEach((name, pattern) -> notTooLong(join(at, "where." + name), pattern));
        rule.exclusions()
                .forEach((name, patterns) -> each(join(at, "except." + name), patterns, MAX_ITEMS, RuleChecker::text));
        require(
                !used.contains("host") || !used.contains(source.notByMinuteWithHost()),
                join(at, rule.apart().isEmpty() ? "where" : "per"),
                source.notByMinuteWithHost() + " with host is kept only by the hour; use one of the two.");

        boolean oneName = rule.apart().contains("name")
                || new Glob(rule.filters().getOrDefault("name", "*")).exact().isPresent();
        require(
                oneName || !Set.of(RuleSource.HEARTBEAT, RuleSource.SERVER).contains(source),
                join(at, "where"),
                "give one name, or judge them apart with per; unlike figures cannot be summed.");
        require(
                source != RuleSource.SERVER
                        || SERVER_FIGURES.stream()
                                .anyMatch(new Glob(rule.filters().getOrDefault("name", "*"))::fits),
                join(at, "where.name"),
                "the server has " + String.join(", ", SERVER_FIGURES) + ".");
    }

    private static void check(String at, Condition test, AlertRule rule) {
        RuleSource source = rule.source();
        String measure = test.measure();
        require(
                source.measures().contains(measure)
                        || (source.isTimed() && PERCENTILE.matcher(measure).matches()),
                join(at, "measure"),
                source.label() + " has " + String.join(", ", source.measures())
                        + (source.isTimed() ? " and percentiles such as p99.9" : "") + ", and no \"" + measure + "\".");
        require(
                test.slowMs().isPresent() == measure.equals("slowRate"),
                join(at, "slowMs"),
                "the measure slowRate needs it, and no other takes it.");
        test.slowMs().ifPresent(ms -> between(join(at, "slowMs"), ms, 0.001, MAX_SLOW_MS));
        between(join(at, "minutes"), test.windowMinutes(), 1, MAX_MINUTES);
        between(join(at, "minCount"), test.minCount().orElse(0L), 0, 1e15);

        long tests = Stream.of(
                        test.atLeast(),
                        test.atMost(),
                        test.risePercent(),
                        test.fallPercent(),
                        test.riseBy(),
                        test.fallBy(),
                        test.unseenDays())
                .filter(Optional::isPresent)
                .count();
        require(
                tests == 1,
                at,
                "give exactly one of atLeast, atMost, risePercent, fallPercent, riseBy, fallBy and unseenDays.");
        test.risePercent().ifPresent(change -> positive(join(at, "risePercent"), change));
        test.fallPercent().ifPresent(change -> positive(join(at, "fallPercent"), change));
        test.riseBy().ifPresent(change -> positive(join(at, "riseBy"), change));
        test.fallBy().ifPresent(change -> positive(join(at, "fallBy"), change));
        boolean looksForFewer = !test.looksUp() && Set.of("count", "perSecond").contains(measure);
        require(
                !looksForFewer || test.minCount().orElse(0L) == 0,
                join(at, "minCount"),
                "it would hide the very fall that this looks for.");
        if (looksForFewer && test.fallPercent().orElse(0.0) > 100) {
            throw new BadDefinitionException(join(at, "fallPercent"), "a count cannot fall by over 100%.").atMost(100);
        }
        require(
                test.isRelative() == test.against().isPresent(),
                join(at, "against"),
                "a rise or a fall needs it, and no other test takes it.");
        if (measure.endsWith("Rate") && test.taken() != Over.SUM) {
            test.atLeast().ifPresent(share -> rate(join(at, "atLeast"), share));
            test.atMost().ifPresent(share -> rate(join(at, "atMost"), share));
        }
        if (test.against().equals(Optional.of(Baseline.MINUTES))) {
            require(
                    test.windowMinutes() >= 2 && test.taken() == Over.EACH,
                    join(at, "against"),
                    "\"minutes\" needs two or more of them, each taken apart.");
        }
        test.unseenDays().ifPresent(days -> {
            require(
                    source == RuleSource.EXCEPTION
                            && measure.equals("count")
                            && rule.apart().contains("name"),
                    join(at, "unseenDays"),
                    "it is for the count of exceptions, with name in per.");
            between(join(at, "unseenDays"), days, 1, 30);
        });
    }

    public static void check(String at, Slo slo) {
        name(at, slo.name());
        slo.description().ifPresent(text -> text(join(at, "description"), text));
        slo.type().ifPresent(text -> text(join(at, "type"), text));
        slo.transaction().ifPresent(text -> text(join(at, "transaction"), text));
        text(join(at, "domain"), slo.domain());
        require(
                new Glob(slo.domain()).exact().isPresent()
                        && !PastedText.COMMA.matcher(slo.domain()).find(),
                join(at, "domain"),
                "an SLO is about one domain.");
        require(slo.type().isPresent() || slo.transaction().isEmpty(), join(at, "transaction"), "give its type too.");
        between(join(at, "percent"), slo.percent(), 50, 99.9999);
        between(join(at, "days"), slo.periodDays(), 7, 90);
        slo.slowMs().ifPresent(ms -> between(join(at, "slowMs"), ms, 0.001, MAX_SLOW_MS));
    }

    private static void check(String at, AlertRoute route) {
        route.domain().ifPresent(text -> text(join(at, "domain"), text));
        route.rule().ifPresent(text -> text(join(at, "rule"), text));
        notEmpty(join(at, "senders"), route.senders());
        each(join(at, "senders"), route.senders(), MAX_ITEMS, RuleChecker::text);
        between(join(at, "repeatMinutes"), route.minutesToRepeat(), 0, 7 * MAX_MINUTES);
    }

    /** A route to a sender that is not there would lose alerts in silence. */
    public static void checkSenders(List<AlertRoute> routes, List<String> known) {
        each(
                "routes",
                routes,
                MAX_ROUTES,
                (at, route) -> route.senders()
                        .forEach(name -> require(
                                known.contains(name), at + ".senders", "there is no sender named \"" + name + "\".")));
    }

    /** For a file that has routes, which are then as it says. One left with the old name would take nothing. */
    public static void checkRenames(List<AlertRoute> routes, Map<String, String> renamed) {
        each("routes", routes, MAX_ROUTES, (at, route) -> {
            GlobList rules = new GlobList(route.rule().orElse("*"));
            for (String old : rules.names()) {
                String name = renamed.get(old);
                require(
                        name == null || rules.fits(name),
                        at + ".rule",
                        "this file renames \"" + old + "\" to \"" + name + "\"; rename it here too.");
            }
        });
    }

    private static void name(String at, String name) {
        require(
                NAME.matcher(name).matches(),
                join(at, "name"),
                "up to 100 letters, digits, spaces, dots, dashes and underscores, starting with a letter or a digit.");
    }

    public static void distinct(String at, List<String> names) {
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < names.size(); i++) {
            if (!seen.add(names.get(i))) {
                throw new BadDefinitionException(at + "[" + i + "].name", "\"" + names.get(i) + "\" is there twice.")
                        .because("duplicate");
            }
        }
    }

    private static <T> void each(String at, List<T> items, int most, BiConsumer<String, T> check) {
        if (items.size() > most) {
            throw new BadDefinitionException(at, "at most " + most + ".").maxItems(most);
        }
        for (int i = 0; i < items.size(); i++) {
            check.accept(at + "[" + i + "]", items.get(i));
        }
    }

    public static void text(String at, String text) {
        if (text.isEmpty()) {
            throw new BadDefinitionException(at, "it cannot be empty.").because("required");
        }
        notTooLong(at, text);
    }

    public static void notTooLong(String at, String text) {
        if (text.length() > MAX_CHARS) {
            throw new BadDefinitionException(at, "at most " + MAX_CHARS + " characters.").maxLength(MAX_CHARS);
        }
    }

    private static void notEmpty(String at, List<?> items) {
        if (items.isEmpty()) {
            throw new BadDefinitionException(at, "give at least one.").because("required");
        }
    }

    private static void positive(String at, double change) {
        if (change <= 0) {
            throw new BadDefinitionException(at, "a rise or a fall must be above 0.").above(0);
        }
    }

    private static void rate(String at, double share) {
        if (share < 0 || share > 1) {
            throw new BadDefinitionException(at, "a rate is from 0 to 1, so 5% is 0.05.")
                    .atLeast(0)
                    .atMost(1);
        }
    }

    private static void between(String at, double value, double least, double most) {
        if (!(value >= least && value <= most)) {
            throw new BadDefinitionException(
                            at, "from " + plain(least) + " to " + plain(most) + ", not " + plain(value) + ".")
                    .atLeast(new BigDecimal(plain(least)))
                    .atMost(new BigDecimal(plain(most)));
        }
    }

    private static String plain(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    private static void parses(String at, Runnable parse, String complaint) {
        try {
            parse.run();
        } catch (DateTimeException e) {
            throw new BadDefinitionException(at, complaint);
        }
    }

    private static void require(boolean holds, String at, String complaint) {
        if (!holds) {
            throw new BadDefinitionException(at, complaint);
        }
    }

    private static String join(String at, String field) {
        return at.isEmpty() ? field : at + "." + field;
    }
}

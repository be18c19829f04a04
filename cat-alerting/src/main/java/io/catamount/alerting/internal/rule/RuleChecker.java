package io.catamount.alerting.internal.rule;

import static io.catamount.common.internal.input.FieldChecks.between;
import static io.catamount.common.internal.input.FieldChecks.distinctNames;
import static io.catamount.common.internal.input.FieldChecks.each;
import static io.catamount.common.internal.input.FieldChecks.join;
import static io.catamount.common.internal.input.FieldChecks.notEmpty;
import static io.catamount.common.internal.input.FieldChecks.notTooLong;
import static io.catamount.common.internal.input.FieldChecks.require;
import static io.catamount.common.internal.input.FieldChecks.requiredText;

import io.catamount.alerting.internal.rule.Condition.Baseline;
import io.catamount.alerting.internal.rule.Condition.Over;
import io.catamount.analyzers.internal.business.TagSets;
import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.FieldChecks;
import io.catamount.common.internal.input.PastedText;
import io.catamount.consumer.internal.access.Glob;
import io.catamount.consumer.internal.access.GlobList;
import java.time.DateTimeException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Validates rules, SLOs and routes. Each method throws a {@link BadFieldException}. */
public final class RuleChecker {
    private static final int MAX_RULES = 20_000;
    public static final int MAX_MINUTES = 1_440;

    /** The figures of the source {@code server}. */
    private static final List<String> SERVER_FIGURES = List.of(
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
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._-]{0,99}(?<! )");
    private static final Pattern PERCENTILE = Pattern.compile("p([1-9]\\d?|\\d\\d?\\.\\d{0,3}[1-9])");

    private RuleChecker() {}

    /** Skips the items that are in {@code current}, so that one stored under laxer checks does not block the edit of another. */
    public static void check(AlertDefinitions all, AlertDefinitions current) {
        each("rules", all.rules(), MAX_RULES, unlessAmong(current.rules(), RuleChecker::check));
        each("slos", all.slos(), MAX_SLOS, unlessAmong(current.slos(), RuleChecker::check));
        each("routes", all.routes(), MAX_ROUTES, unlessAmong(current.routes(), RuleChecker::check));
        distinctNames("rules", all.rules().stream().map(AlertRule::name).toList());
        distinctNames("slos", all.slos().stream().map(Slo::name).toList());
    }

    private static <T> BiConsumer<String, T> unlessAmong(List<T> known, BiConsumer<String, T> check) {
        Set<T> passed = new HashSet<>(known);
        return (path, item) -> {
            if (!passed.contains(item)) {
                check.accept(path, item);
            }
        };
    }

    public static void check(String path, AlertRule rule) {
        name(path, rule.name());
        rule.description().ifPresent(text -> requiredText(join(path, "description"), text));
        rule.domain().ifPresent(text -> requiredText(join(path, "domain"), text));
        require(
                rule.source() != RuleSource.SERVER || rule.domain().isEmpty(),
                join(path, "domain"),
                "the server's own figures have no domain.");
        labels(path, rule.environment(), rule.namespace());
        require(
                rule.source() != RuleSource.SERVER
                        || (rule.environment().isEmpty() && rule.namespace().isEmpty()),
                join(path, rule.environment().isEmpty() ? "namespace" : "environment"),
                "the server's own figures have none.");
        dimensions(path, rule);
        parses(join(path, "zone"), rule::zoneId, "give a name such as Asia/Shanghai, or an offset such as +05:30.");
        between(join(path, "recoverMinutes"), rule.healthyMinutesToRecover(), 1, MAX_MINUTES);
        notEmpty(join(path, "conditions"), rule.conditions());
        each(join(path, "conditions"), rule.conditions(), MAX_CONDITIONS, (outer, condition) -> {
            check(outer, condition, rule);
            condition
                    .hours()
                    .ifPresent(hours ->
                            parses(join(outer, "hours"), () -> ActiveHours.parse(hours), "write them as 09:00-18:00."));
            each(join(outer, "and"), condition.and().orElse(List.of()), MAX_CONDITIONS, (inner, joined) -> {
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

    private static void labels(String path, Optional<String> environment, Optional<String> namespace) {
        environment.ifPresent(text -> requiredText(join(path, "environment"), text));
        namespace.ifPresent(text -> requiredText(join(path, "namespace"), text));
    }

    /** Only what picks the rule's rows. */
    public static void dimensions(String path, AlertRule rule) {
        RuleSource source = rule.source();
        Set<String> used = new HashSet<>();
        Map.of("where", rule.filters().keySet(), "except", rule.exclusions().keySet(), "per", rule.splitBy())
                .forEach((field, names) -> {
                    for (String given : names) {
                        String name = field.equals("where")
                                        && source == RuleSource.BUSINESS
                                        && given.startsWith(TagSets.PREFIX)
                                ? "tags"
                                : given;
                        require(
                                source.dimensions.contains(name),
                                join(path, field),
                                source.label() + " has " + String.join(", ", source.dimensions) + ", and no \"" + name
                                        + "\".");
                        used.add(name);
                    }
                });
        require(
                Set.copyOf(rule.splitBy()).size() == rule.splitBy().size(),
                join(path, "per"),
                "name each dimension once.");
        rule.filters().forEach((name, pattern) -> notTooLong(join(path, "where." + name), pattern));
        rule.exclusions()
                .forEach((name, patterns) ->
                        each(join(path, "except." + name), patterns, MAX_ITEMS, FieldChecks::requiredText));
        for (String name : source.notByMinuteWithHost()) {
            require(
                    !used.contains("host") || !used.contains(name),
                    join(path, rule.splitBy().isEmpty() ? "where" : "per"),
                    name + " with host is kept only by the hour; use one of the two.");
        }
        boolean oneName = rule.splitBy().contains("name")
                || new Glob(rule.filters().getOrDefault("name", "*")).exact().isPresent();
        require(
                oneName || !Set.of(RuleSource.HEARTBEAT, RuleSource.SERVER).contains(source),
                join(path, "where"),
                "give one name, or evaluate them separately with per; unlike figures cannot be summed.");
        require(
                source != RuleSource.SERVER
                        || SERVER_FIGURES.stream()
                                .anyMatch(new Glob(rule.filters().getOrDefault("name", "*"))::matches),
                join(path, "where.name"),
                "the server has " + String.join(", ", SERVER_FIGURES) + ".");
    }

    private static void check(String path, Condition test, AlertRule rule) {
        RuleSource source = rule.source();
        String measure = test.measure();
        require(
                source.measures().contains(measure)
                        || (source.hasPercentiles()
                                && PERCENTILE.matcher(measure).matches()),
                join(path, "measure"),
                source.label() + " has " + String.join(", ", source.measures())
                        + (source.hasPercentiles() ? " and percentiles such as p99.9" : "") + ", and no \"" + measure
                        + "\".");
        require(
                test.slowMs().isPresent() == measure.equals("slowRate"),
                join(path, "slowMs"),
                "the measure slowRate needs it, and no other takes it.");
        test.slowMs().ifPresent(ms -> between(join(path, "slowMs"), ms, 0.001, MAX_SLOW_MS));
        between(join(path, "minutes"), test.windowMinutes(), 1, MAX_MINUTES);
        between(join(path, "minCount"), test.minCount().orElse(0L), 0, 1e15);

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
                path,
                "give exactly one of atLeast, atMost, risePercent, fallPercent, riseBy, fallBy and unseenDays.");
        test.risePercent().ifPresent(change -> positive(join(path, "risePercent"), change));
        test.fallPercent().ifPresent(change -> positive(join(path, "fallPercent"), change));
        test.riseBy().ifPresent(change -> positive(join(path, "riseBy"), change));
        test.fallBy().ifPresent(change -> positive(join(path, "fallBy"), change));
        boolean looksForFewer =
                !test.alertsOnHigh() && Set.of("count", "perSecond").contains(measure);
        require(
                !looksForFewer || test.minCount().orElse(0L) == 0,
                join(path, "minCount"),
                "it would hide the very fall that this looks for.");
        if (looksForFewer && test.fallPercent().orElse(0.0) > 100) {
            throw new BadFieldException(join(path, "fallPercent"), "a count cannot fall by over 100%.").atMost(100);
        }
        require(
                test.isRelative() == test.against().isPresent(),
                join(path, "against"),
                "a rise or a fall needs it, and no other test takes it.");
        if (measure.endsWith("Rate") && test.aggregation() != Over.SUM) {
            test.atLeast().ifPresent(share -> rate(join(path, "atLeast"), share));
            test.atMost().ifPresent(share -> rate(join(path, "atMost"), share));
        }
        if (test.against().equals(Optional.of(Baseline.MINUTES))) {
            require(
                    test.windowMinutes() >= 2 && test.aggregation() == Over.EACH,
                    join(path, "against"),
                    "\"minutes\" needs two or more of them, each taken apart.");
        }
        test.unseenDays().ifPresent(days -> {
            require(
                    source == RuleSource.EXCEPTION
                            && measure.equals("count")
                            && rule.splitBy().contains("name"),
                    join(path, "unseenDays"),
                    "it is for the count of exceptions, with name in per.");
            between(join(path, "unseenDays"), days, 1, 30);
        });
    }

    public static void check(String path, Slo slo) {
        name(path, slo.name());
        slo.description().ifPresent(text -> requiredText(join(path, "description"), text));
        slo.type().ifPresent(text -> requiredText(join(path, "type"), text));
        slo.transaction().ifPresent(text -> requiredText(join(path, "transaction"), text));
        slo.httpMethod().ifPresent(text -> requiredText(join(path, "httpMethod"), text));
        slo.httpStatus().ifPresent(text -> requiredText(join(path, "httpStatus"), text));
        requiredText(join(path, "domain"), slo.domain());
        labels(path, slo.environment(), slo.namespace());
        require(
                new Glob(slo.domain()).exact().isPresent()
                        && !PastedText.COMMA.matcher(slo.domain()).find(),
                join(path, "domain"),
                "an SLO is about one domain.");
        require(slo.type().isPresent() || slo.transaction().isEmpty(), join(path, "transaction"), "give its type too.");
        require(
                slo.type().isPresent()
                        || (slo.httpMethod().isEmpty() && slo.httpStatus().isEmpty()),
                join(path, "type"),
                "a method or a status needs a type, such as URL.");
        between(join(path, "percent"), slo.percent(), 50, 99.9999);
        between(join(path, "days"), slo.periodDays(), 7, 90);
        slo.slowMs().ifPresent(ms -> between(join(path, "slowMs"), ms, 0.001, MAX_SLOW_MS));
    }

    private static void check(String path, AlertRoute route) {
        route.domain().ifPresent(text -> requiredText(join(path, "domain"), text));
        labels(path, route.environment(), route.namespace());
        route.rule().ifPresent(text -> requiredText(join(path, "rule"), text));
        notEmpty(join(path, "senders"), route.senders());
        each(join(path, "senders"), route.senders(), MAX_ITEMS, FieldChecks::requiredText);
        between(join(path, "repeatMinutes"), route.minutesToRepeat(), 0, 7 * MAX_MINUTES);
    }

    /** A route to an unknown sender would lose alerts silently. */
    public static void checkSenders(List<AlertRoute> routes, List<String> known) {
        each(
                "routes",
                routes,
                MAX_ROUTES,
                (path, route) -> route.senders()
                        .forEach(name -> require(
                                known.contains(name),
                                path + ".senders",
                                "there is no sender named \"" + name + "\".")));
    }

    /** A file's routes are taken as written, so one left with a renamed rule's old name would match nothing. */
    public static void checkRenames(List<AlertRoute> routes, Map<String, String> renamed) {
        each("routes", routes, MAX_ROUTES, (path, route) -> {
            GlobList rules = new GlobList(route.rule().orElse("*"));
            for (String old : rules.names()) {
                String name = renamed.get(old);
                require(
                        name == null || rules.matches(name),
                        path + ".rule",
                        "this file renames \"" + old + "\" to \"" + name + "\"; rename it here too.");
            }
        });
    }

    private static void name(String path, String name) {
        require(
                NAME.matcher(name).matches(),
                join(path, "name"),
                "up to 100 letters, digits, spaces, dots, dashes and underscores, starting with a letter or a digit.");
    }

    private static void positive(String path, double change) {
        if (change <= 0) {
            throw new BadFieldException(path, "a rise or a fall must be above 0.").above(0);
        }
    }

    private static void rate(String path, double share) {
        if (share < 0 || share > 1) {
            throw new BadFieldException(path, "a rate is from 0 to 1, so 5% is 0.05.")
                    .atLeast(0)
                    .atMost(1);
        }
    }

    private static void parses(String path, Runnable parse, String complaint) {
        try {
            parse.run();
        } catch (DateTimeException e) {
            throw new BadFieldException(path, complaint);
        }
    }
}

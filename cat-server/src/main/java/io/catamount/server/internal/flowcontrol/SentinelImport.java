package io.catamount.server.internal.flowcontrol;

import static io.catamount.server.internal.flowcontrol.SentinelJson.choice;
import static io.catamount.server.internal.flowcontrol.SentinelJson.flag;
import static io.catamount.server.internal.flowcontrol.SentinelJson.hasCaller;
import static io.catamount.server.internal.flowcontrol.SentinelJson.number;
import static io.catamount.server.internal.flowcontrol.SentinelJson.require;
import static io.catamount.server.internal.flowcontrol.SentinelJson.requireOnly;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.limits.LimitCheck;
import io.catamount.server.internal.flowcontrol.SentinelJson.LeftOutException;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns Sentinel's flow, degrade, system, parameter and authority rules into limits, and says what it could not carry over. */
public final class SentinelImport {
    private static final int MAX_NAME_CHARS = 70;
    private static final Map<String, String> SYSTEM_KINDS = Collections.unmodifiableMap(new TreeMap<>(Map.of(
            "qps",
            "rate",
            "maxThread",
            "concurrency",
            "avgRt",
            "mean_ms",
            "highestCpuUsage",
            "cpu",
            "highestSystemLoad",
            "load")));
    private static final Pattern SENTINELS_OWN_NAME = Pattern.compile("(GET|POST|PUT|DELETE|PATCH):.*|.*:\\w+\\(.*\\)");

    private static final List<String> GATEWAY_FIELDS = List.of(
            "resourceMode", "intervalSec", "interval", "intervalUnit", "burst", "maxQueueingTimeoutMs", "paramItem");

    private final List<LimitDefinition> limits = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Set<String> names;
    private String place = "";

    @Doc(name = "ConvertedLimits")
    public record Result(
            List<LimitDefinition> rules,

            @Doc("What was left out or will behave differently.")
            List<String> notes) {}

    private SentinelImport(Set<String> takenNames) {
        names = new HashSet<>(takenNames);
    }

    /** The text is a rule, an array of them, or an object of such arrays. Throws a {@link BadFieldException} if it is not. */
    public static Result read(String text, Set<String> takenNames) {
        List<JsonNode> rules = SentinelJson.rulesIn(text);
        if (rules.isEmpty() || rules.size() > LimitCheck.MAX_RULES) {
            throw new BadFieldException(
                    "json", "expected an array of 1 to " + LimitCheck.MAX_RULES + " of Sentinel's rules.");
        }
        SentinelImport work = new SentinelImport(takenNames);
        for (int i = 0; i < rules.size(); i++) {
            // Sentinel's dashboard wraps some kinds.
            JsonNode rule = rules.get(i).path("rule").isObject() ? rules.get(i).path("rule") : rules.get(i);
            work.place = "Rule " + (i + 1)
                    + (rule.hasNonNull("resource")
                            ? ", on " + KeyLength.shorten(rule.path("resource").asText()) + ","
                            : "");
            work.leavingOut(() -> work.convert(rule));
        }
        return new Result(List.copyOf(work.limits), List.copyOf(work.notes));
    }

    private void leavingOut(Runnable conversion) {
        try {
            conversion.run();
        } catch (LeftOutException e) {
            note("is left out: " + e.getMessage());
        }
    }

    private void convert(JsonNode rule) {
        if (!rule.hasNonNull("resource")) {
            require(
                    SYSTEM_KINDS.keySet().stream().anyMatch(field -> number(rule, field, -1) >= 0),
                    "it has neither a resource nor a system threshold.");
            requireOnly(rule, "system", String.join(" ", SYSTEM_KINDS.keySet()));
            SYSTEM_KINDS.forEach((field, kind) -> {
                if (number(rule, field, -1) >= 0) {
                    String rulesPlace = place;
                    place += "'s " + field;
                    leavingOut(() -> add(limit(kind, "")
                            .put(
                                    "limit",
                                    field.equals("qps") ? whole(number(rule, field, 0)) : number(rule, field, 0))));
                    place = rulesPlace;
                }
            });
            return;
        }
        require(!flag(rule, "regex"), "a resource cannot be a regular expression.");
        for (String field : GATEWAY_FIELDS) {
            require(!rule.hasNonNull(field), "it is a gateway's rule, as its " + field + " shows.");
        }
        String resource = rule.path("resource").asText();
        require(!resource.isBlank(), "its resource is empty.");
        add(
                rule.hasNonNull("paramIdx")
                        ? parameter(rule, resource)
                        : rule.hasNonNull("timeWindow")
                                ? degrade(rule, resource)
                                : rule.hasNonNull("count") ? flow(rule, resource) : authority(rule, resource));
        if (SENTINELS_OWN_NAME.matcher(resource).matches()) {
            note("has a name that one of Sentinel's adapters made. Change it to the name in the transaction report.");
        }
    }

    private ObjectNode flow(JsonNode rule, String resource) {
        require(
                Stream.of("minRequestAmount", "slowRatioThreshold", "statIntervalMs")
                        .noneMatch(rule::has),
                "it is a degrade rule with no timeWindow.");
        requireOnly(
                rule,
                "flow",
                "count grade strategy refResource controlBehavior warmUpPeriodSec maxQueueingTimeMs clusterMode clusterConfig");
        int strategy = choice(rule, "strategy", 0, 2);
        require(
                strategy == 0,
                strategy == 1
                        ? "a limit cannot go by a related resource."
                        : "a limit cannot go by the chain of calls.");
        ObjectNode limit = counting(rule, resource);
        int behavior = isRate(rule) ? choice(rule, "controlBehavior", 0, 3) : 0;
        if (behavior == 1 || behavior == 3) {
            limit.put("warmUpSeconds", (int) number(rule, "warmUpPeriodSec", 10));
        }
        if (behavior >= 2) {
            limit.put("pace", true).put("maxWaitMs", (int) number(rule, "maxQueueingTimeMs", 500));
        }
        if (hasCaller(rule)) {
            String caller = rule.path("limitApp").asText();
            limit.put("caller", caller.equals("other") ? LimitCheck.EACH_CALLER : caller);
        }
        if (flag(rule, "clusterMode")) {
            require(
                    number(rule.path("clusterConfig"), "strategy", 0) == 0,
                    "a shared limit has no strategy but the normal one.");
            require(
                    number(rule.path("clusterConfig"), "windowIntervalMs", 1_000) == 1_000,
                    "a shared limit's window is always a second.");
            boolean global = choice(rule.path("clusterConfig"), "thresholdType", 0, 1) == 1;
            limit.put("shared", global);
            note(
                    global
                            ? "needs no token server: its limit is shared among the instances by their traffic."
                            : "needs no token server: each instance has the limit to itself.");
        }
        double count = number(rule, "count", 0);
        return limit.put("limit", behavior >= 2 ? count : whole(count));
    }

    private ObjectNode parameter(JsonNode rule, String resource) {
        requireOnly(
                rule,
                "parameter",
                "paramIdx count grade controlBehavior maxQueueingTimeMs burstCount durationInSec paramFlowItemList clusterMode clusterConfig");
        require(
                !flag(rule, "clusterMode") || choice(rule.path("clusterConfig"), "thresholdType", 0, 1) == 0,
                "a limit on a parameter cannot be shared.");
        require(
                !rule.hasNonNull("paramFlowItemList")
                        || rule.path("paramFlowItemList").isArray(),
                "its paramFlowItemList is not a list.");
        noteIgnoredCaller(rule);
        ObjectNode limit = counting(rule, resource)
                .put("parameter", Integer.toString((int) number(rule, "paramIdx", 0)))
                .put("limit", whole(number(rule, "count", -1)));
        if (isRate(rule)) {
            limit.put("windowMs", (int) (1_000 * number(rule, "durationInSec", 1)));
            if (choice(rule, "controlBehavior", 0, 3) == 2) {
                limit.put("pace", true).put("maxWaitMs", (int) number(rule, "maxQueueingTimeMs", 0));
            } else if (number(rule, "burstCount", 0) != 0) {
                limit.put("burst", (int) number(rule, "burstCount", 0));
            }
        }
        for (JsonNode item : rule.path("paramFlowItemList")) {
            require(item.hasNonNull("object"), "an item of its paramFlowItemList has no object.");
            limit.withObjectProperty("exceptions").put(item.path("object").asText(), number(item, "count", -1));
        }
        if (flag(rule, "clusterMode")) {
            note("needs no token server: each instance has the limit to itself.");
        }
        return limit;
    }

    private ObjectNode degrade(JsonNode rule, String resource) {
        requireOnly(rule, "degrade", "grade count timeWindow minRequestAmount slowRatioThreshold statIntervalMs");
        noteIgnoredCaller(rule);
        int grade = choice(rule, "grade", 0, 2);
        double count = number(rule, "count", -1);
        ObjectNode limit = limit(
                        List.of("slow_ratio", "error_ratio", "error_count").get(grade), resource)
                .put("openSeconds", (int) number(rule, "timeWindow", 0))
                .put("minCalls", (int) number(rule, "minRequestAmount", 5))
                .put("windowMs", (int) number(rule, "statIntervalMs", 1_000));
        return grade == 0
                ? limit.put("slowMs", (int) Math.round(count)).put("limit", number(rule, "slowRatioThreshold", 1))
                : limit.put("limit", grade == 1 ? count : whole(count));
    }

    private ObjectNode authority(JsonNode rule, String resource) {
        require(hasCaller(rule) && !rule.has("grade"), "it has no count.");
        requireOnly(rule, "authority", "strategy");
        boolean allows = choice(rule, "strategy", 0, 1) == 0;
        ObjectNode limit = limit(allows ? "allow" : "deny", resource);
        if (allows) {
            note("also refuses a call with no caller, which Sentinel lets in.");
        }
        Stream.of(rule.path("limitApp").asText().split(",")).forEach(limit.putArray("callers")::add);
        if (rule.path("limitApp").asText().matches("(?s).*(, | ,).*")) {
            note("has a space beside a comma. As in Sentinel, that is part of the caller's name.");
        }
        return limit;
    }

    private void noteIgnoredCaller(JsonNode rule) {
        if (hasCaller(rule)) {
            note("holds for all callers, as Sentinel ignores the limitApp of such a rule.");
        }
    }

    private static boolean isRate(JsonNode rule) {
        return choice(rule, "grade", 1, 1) == 1;
    }

    private ObjectNode counting(JsonNode rule, String resource) {
        return limit(isRate(rule) ? "rate" : "concurrency", resource);
    }

    private ObjectNode limit(String kind, String resource) {
        String words = (resource.isEmpty() ? "all" : resource)
                .replaceAll("[^\\p{L}\\p{M}\\p{N}._-]+", " ")
                .strip();
        String stem = (kind + " "
                        + words.codePoints()
                                .limit(MAX_NAME_CHARS)
                                .mapToObj(Character::toString)
                                .collect(Collectors.joining()))
                .strip();
        String name = stem;
        for (int number = 2; !names.add(name); number++) {
            name = stem + " " + number;
        }
        ObjectNode limit =
                DocumentCollection.JSON.createObjectNode().put("name", name).put("kind", kind);
        return resource.isEmpty() ? limit : limit.put("resource", resource);
    }

    private void add(ObjectNode fields) {
        LimitDefinition limit = DocumentCollection.JSON.convertValue(fields, LimitDefinition.class);
        try {
            limit.check("its");
            limits.add(limit);
        } catch (BadFieldException e) {
            throw new LeftOutException(String.valueOf(e.getMessage()).replaceFirst("\\.", " "));
        }
    }

    /** Sentinel compares whole calls with it, so the fraction never mattered. */
    private double whole(double count) {
        if (count != Math.floor(count)) {
            note("has the count " + count + ", which acts as " + (long) Math.floor(count) + ".");
        }
        return Math.floor(count);
    }

    private void note(String what) {
        notes.add(place + " " + what);
    }
}

package io.catamount.server.internal.flowcontrol;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says in words how one version of a domain's rules differs from another, with the old and new values. */
public final class LimitChanges {
    /** One import must not push everything else out of the audit log. The versions have the rest. */
    private static final int MAX_AUDIT_ENTRIES = 20;

    private LimitChanges() {}

    /** Audits the change from one version to the next, with an entry for each rule, since entries are short. */
    public static void audit(ApiRequest request, LimitRepository.Version old, List<LimitDefinition> rules) {
        List<String> changes = between(old.rules(), rules);
        Consumer<String> audit =
                line -> request.audit("limits.save", old.domain(), "version " + (old.version() + 1) + ", " + line);
        changes.stream().limit(MAX_AUDIT_ENTRIES).forEach(audit);
        if (changes.size() > MAX_AUDIT_ENTRIES) {
            audit.accept((changes.size() - MAX_AUDIT_ENTRIES) + " more limits");
        }
    }

    /** A line for each rule that was added, changed or removed. */
    private static List<String> between(List<LimitDefinition> before, List<LimitDefinition> after) {
        Map<String, LimitDefinition> old = new LinkedHashMap<>();
        before.forEach(rule -> old.put(rule.name(), rule));
        List<String> lines = new ArrayList<>();
        for (LimitDefinition rule : after) {
            LimitDefinition was = old.remove(rule.name());
            if (was == null) {
                lines.add("add " + whole(rule));
            } else if (!was.equals(rule)) {
                lines.add("change " + line(rule, differences(valuesOf(was), valuesOf(rule))));
            }
        }
        old.values().forEach(rule -> lines.add("remove " + whole(rule)));
        return lines.isEmpty() && !before.equals(after) ? List.of("reorder limits") : lines;
    }

    private static String whole(LimitDefinition rule) {
        return line(rule, valuesOf(rule).entrySet().stream().map(field -> field.getKey() + " " + field.getValue()));
    }

    private static String line(LimitDefinition rule, Stream<String> values) {
        return "limit " + rule.name() + values.collect(Collectors.joining(", ", " (", ")"));
    }

    private static Stream<String> differences(Map<String, String> before, Map<String, String> after) {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .filter(field -> !before.getOrDefault(field, "").equals(after.get(field)))
                .map(field -> {
                    String absent = "true".equals(before.getOrDefault(field, after.get(field))) ? "false" : "none";
                    return field + " " + before.getOrDefault(field, absent) + " → " + after.getOrDefault(field, absent);
                });
    }

    private static Map<String, String> valuesOf(LimitDefinition rule) {
        Map<String, String> values = new LinkedHashMap<>();
        DocumentCollection.JSON.valueToTree(rule).forEachEntry((field, value) -> values.put(field, text(value)));
        values.remove("name");
        return values;
    }

    private static String text(JsonNode value) {
        return value.isNumber()
                ? value.decimalValue().stripTrailingZeros().toPlainString()
                : value.isContainerNode() ? value.toString() : value.asText();
    }
}

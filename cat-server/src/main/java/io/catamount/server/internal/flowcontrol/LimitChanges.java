package io.catamount.server.internal.flowcontrol;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says in words how one version of a domain's rules differs from another, with the old and new values. */
public final class LimitChanges {
    private LimitChanges() {}

    /** A line for each rule that was added, changed or removed. */
    public static List<String> between(List<LimitDefinition> before, List<LimitDefinition> after) {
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

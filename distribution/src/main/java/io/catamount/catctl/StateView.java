package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Collectors;

/** The server's state, a line for each fact. It names no field, so it also shows what a newer server adds. */
final class StateView {
    private StateView() {}

    static List<String> render(JsonNode state) {
        TextTable table = new TextTable(List.of(TextTable.Style.LABEL, TextTable.Style.WHOLE));
        state.forEachEntry((field, value) -> {
            if (value.isArray() && !value.isEmpty()) {
                value.forEach(element -> table.add(List.of(field, describe(field, element))));
            } else {
                table.add(List.of(field, describe(field, value)));
                value.forEachEntry((inner, items) -> {
                    if (isListOfObjects(items)) {
                        items.forEach(item -> table.add(List.of(inner, describe(inner, item))));
                    }
                });
            }
        });
        return table.lines();
    }

    private static boolean isListOfObjects(JsonNode value) {
        return value.isArray() && value.path(0).isObject();
    }

    private static String describe(String field, JsonNode value) {
        if (!value.isObject()) {
            return ValueFormatter.format(field, value);
        }
        return value.propertyStream()
                .filter(member -> !ValueFormatter.isAbsent(member.getValue()) && !isListOfObjects(member.getValue()))
                .map(member -> member.getKey() + " " + ValueFormatter.format(member.getKey(), member.getValue()))
                .collect(Collectors.joining(", "));
    }
}

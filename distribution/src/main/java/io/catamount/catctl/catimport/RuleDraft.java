package io.catamount.catctl.catimport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.RuleChecker;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.input.BadFieldException;
import io.catamount.server.internal.web.StrictJson;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * What a rule of CAT's watches, in our terms.
 *
 * @param id tells it from CAT's other rules of this source, and makes its name
 * @param fields our rule's, but for its name and conditions
 */
record RuleDraft(String source, String id, Map<String, Object> fields) {
    private static final int MAX_NAME_CHARS = 70;
    private static final int MAX_CONDITIONS = 10;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The domain is a list of patterns. */
    RuleDraft(String source, String id, String domain, boolean enabled, ImportOptions options) {
        this(source, id, new LinkedHashMap<>(Map.of("source", source, "domain", domain, "enabled", enabled)));
        options.labels().forEach((name, value) -> fields.put(name, listItem(value)));
        fields.put("description", KeyLength.shorten("Imported from CAT: " + id));
    }

    /** The pattern that only this text fits. */
    static String exactly(String text) {
        return text.replace("*", "\\*");
    }

    /** The same, in a list of patterns. */
    static String listItem(String text) {
        return exactly(text).replaceAll("[,，、;；]", "\\\\$0");
    }

    RuleDraft with(String field, Object value) {
        fields.put(field, value);
        return this;
    }

    /** One rule, unless there are more conditions than one can have. */
    List<AlertRule> rules(List<Map<String, Object>> conditions) {
        if (conditions.isEmpty()) {
            throw new ImportException("it has no condition that can be carried over");
        }
        List<AlertRule> rules = new ArrayList<>();
        for (int from = 0; from < conditions.size(); from += MAX_CONDITIONS) {
            Map<String, Object> rule = new LinkedHashMap<>(fields);
            rule.put("name", name() + (from == 0 ? "" : "-" + (from / MAX_CONDITIONS + 1)));
            rule.put("conditions", conditions.subList(from, Math.min(conditions.size(), from + MAX_CONDITIONS)));
            rules.add(checked(JSON.valueToTree(rule)));
        }
        return rules;
    }

    /** As the server would read and check it. */
    private static AlertRule checked(JsonNode json) {
        try {
            AlertRule rule = parse(json);
            RuleChecker.check("", rule);
            return rule;
        } catch (BadFieldException e) {
            throw new ImportException(e.field().replaceFirst("^conditions\\[\\d+]\\.?", "") + ": " + e.complaint(), e);
        }
    }

    static AlertRule parse(JsonNode json) {
        return StrictJson.read(json.toString().getBytes(UTF_8), AlertRule.class);
    }

    /** The checksum keeps apart the ids that differ only in what a name cannot hold. */
    private String name() {
        String words = id.replaceAll("[^\\p{L}\\p{N}._-]+", " ").strip();
        CRC32 checksum = new CRC32();
        checksum.update((id + fields.getOrDefault("environment", "") + "/" + fields.getOrDefault("namespace", ""))
                .getBytes(UTF_8));
        return String.format(
                Locale.ROOT,
                "CAT %s %s %08x",
                source,
                words.codePoints()
                        .limit(MAX_NAME_CHARS)
                        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append),
                checksum.getValue());
    }
}

package io.catamount.catctl.catimport;

import io.catamount.alerting.internal.rule.AlertRule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * CAT's limits on the exceptions of a minute. An id is {@code domain:name}, where the domain {@code Default} stands for each
 * that has no such id, and the name {@code Total} for all but the excluded.
 */
final class ExceptionRules {
    private static final String DEFAULT = "Default";
    private static final String TOTAL = "Total";

    private final ImportOptions options;
    private final List<Id> excluded = new ArrayList<>();
    private final List<Id> limited = new ArrayList<>();

    private record Id(String domain, String name) {
        /** CAT finds an entry by its id alone. The other two attributes repeat it. */
        static Id of(ConfigElement entry) {
            Stream.of("domain", "name").forEach(entry::text);
            String[] id = entry.text("id").split(":", 2);
            if (id.length < 2) {
                throw new ImportException("its id is not DOMAIN:NAME, so CAT never found it");
            }
            return new Id(id[0], id[1]);
        }

        boolean appliesTo(String otherDomain) {
            return domain.equals(otherDomain) || domain.equals(DEFAULT);
        }
    }

    ExceptionRules(ImportOptions options) {
        this.options = options;
    }

    List<AlertRule> rulesOf(String file, ConfigElement root, ConfigNotes notes) {
        for (ConfigElement exclude : root.children("exception-exclude")) {
            notes.carry(file + ", the exclusion " + exclude.text("id"), exclude, item -> excluded.add(Id.of(exclude)));
        }
        Collection<ConfigElement> limits = notes.lastOfEach(file, root.children("exception-limit"), "id");
        limits.stream().filter(limit -> limit.text("id").contains(":")).forEach(limit -> limited.add(Id.of(limit)));
        List<AlertRule> rules = new ArrayList<>();
        for (ConfigElement limit : limits) {
            notes.carry(file + ", the limit " + limit.text("id"), limit, item -> rules.addAll(rulesOf(limit, item)));
        }
        for (Id exclusion : excluded) {
            if (limited.stream()
                    .noneMatch(limit -> exclusion.appliesTo(limit.domain)
                            && (limit.name.equals(TOTAL) || limit.name.equals(exclusion.name)))) {
                notes.leftOut(
                        file + ", the exclusion " + exclusion.domain + ":" + exclusion.name,
                        "an exclusion belongs to a rule here, and its domain has no limit of its own that it bears on");
            }
        }
        if (!rules.isEmpty()) {
            notes.changed(file, "an error event whose status is 0 counted in CAT, and does not here");
        }
        return rules;
    }

    private List<AlertRule> rulesOf(ConfigElement limit, ConfigNotes.Item item) {
        Id id = Id.of(limit);
        boolean total = id.name.equals(TOTAL);
        boolean everywhere = id.domain.equals(DEFAULT);
        List<String> leftOut = excluded.stream()
                .filter(exclusion -> exclusion.appliesTo(id.domain))
                .map(exclusion -> RuleDraft.exactly(exclusion.name))
                .distinct()
                .toList();
        if (!total && leftOut.contains(RuleDraft.exactly(id.name))) {
            throw new ImportException("its exception is excluded, so it never fired in CAT");
        }
        RuleDraft draft = new RuleDraft(
                "exception",
                limit.text("id"),
                everywhere ? "*" : RuleDraft.listItem(id.domain),
                limit.flag("available", true),
                options);
        if (!total) {
            draft.with("where", Map.of("name", RuleDraft.exactly(id.name)));
        } else if (!leftOut.isEmpty()) {
            draft.with("except", Map.of("name", leftOut));
        }
        String others = Stream.concat(
                        limited.stream().filter(other -> other.name.equals(id.name)),
                        excluded.stream().filter(other -> total || other.name.equals(id.name)))
                .map(Id::domain)
                .filter(domain -> !domain.equals(DEFAULT))
                .distinct()
                .collect(Collectors.joining(", "));
        if (everywhere && !others.isEmpty()) {
            item.changed(
                    "it applies to every domain here, and so also, as it is, to those with a limit or an exclusion of their own: "
                            + others);
        }
        List<Map<String, Object>> conditions = new ArrayList<>();
        for (String level : List.of("error", "warning")) {
            double count = limit.number(level, 0);
            if (count > 0) {
                conditions.add(Map.of(
                        "measure", "count", "atLeast", count, "severity", level.equals("error") ? "critical" : level));
            }
        }
        return draft.rules(conditions);
    }
}

package io.catamount.catctl.catimport;

import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.consumer.names.NameRules;
import io.catamount.server.internal.catimport.ImportedReport;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** CAT's transaction and event rules, whose id is {@code domain;type;name;measure}. */
final class CallRules {
    private static final Map<String, String> MEASURES =
            Map.of("count", "count", "failratio", "failureRate", "avg", "mean", "max", "max");

    private final ImportOptions options;
    private final NameRules names;

    CallRules(ImportOptions options, NameRules names) {
        this.options = options;
        this.names = names;
    }

    /** The two kinds have one schema, so only the name of their file, or a measure of durations, tells them apart. */
    static Optional<ImportedReport> kindOf(String fileName, Collection<ConfigElement> rules) {
        List<ImportedReport> named = Stream.of(ImportedReport.TRANSACTION, ImportedReport.EVENT)
                .filter(kind -> fileName.toLowerCase(Locale.ROOT).contains(kind.label()))
                .toList();
        return named.size() == 1
                ? Optional.of(named.get(0))
                : Optional.of(ImportedReport.TRANSACTION)
                        .filter(kind ->
                                rules.stream().anyMatch(rule -> rule.text("id").matches("(?is).*;(avg|max)")));
    }

    List<AlertRule> rulesOf(ImportedReport kind, ConfigElement rule, ConfigNotes.Item item) {
        String[] id = rule.text("id").split(";", -1);
        String measure = id.length == 4 ? MEASURES.get(id[3].toLowerCase(Locale.ROOT)) : null;
        if (measure == null) {
            throw new ImportException("its id is not DOMAIN;TYPE;NAME and then count, failRatio, avg or max");
        }
        Map<String, String> where = new LinkedHashMap<>(Map.of("type", RuleDraft.exactly(id[1])));
        if (!id[2].isEmpty() && !id[2].equals(CatDocument.ALL)) {
            String folded = names.fold(id[1], id[2]);
            where.put("name", RuleDraft.exactly(folded));
            if (!folded.equals(id[2])) {
                item.changed("its name is reported as " + folded + " here, so it watches all the names that are");
            }
        } else if (kind == ImportedReport.TRANSACTION && id[1].equals("URL")) {
            item.changed("health checks and scrapes, such as /healthz, are left out of all URLs here");
        }
        if (measure.equals("mean") || measure.equals("max")) {
            item.changed("CAT cut each duration to whole milliseconds, so values are up to 1 ms higher here");
        }
        RuleDraft draft = new RuleDraft(
                        kind.label(), rule.text("id"), RuleDraft.listItem(id[0]), rule.flag("available", true), options)
                .with("where", where);
        return new CatConditions(draft, measure, CatConditions.Baseline.ITSELF, 1, options.givenZone())
                .rulesOf(rule, item);
    }
}

package io.catamount.server.internal.dashboards;

import static io.catamount.common.internal.input.FieldChecks.each;
import static io.catamount.common.internal.input.FieldChecks.join;
import static io.catamount.common.internal.input.FieldChecks.require;
import static io.catamount.common.internal.input.FieldChecks.requiredText;

import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.FieldChecks;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Validates dashboards. Each method throws a {@link BadFieldException}. */
public final class DashboardChecker {
    static final int MAX_DASHBOARDS = 1_000;
    private static final int MAX_PANELS = 60;
    private static final int MAX_PARAMS = 23;
    private static final int MAX_CHARS = 64 << 10;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}._-]{0,63}");
    private static final List<String> RANGES = List.of("15m", "1h", "3h", "6h", "24h", "7d", "30d");

    private final List<PinnablePage> pages;

    DashboardChecker(List<PinnablePage> pages) {
        this.pages = pages;
    }

    List<String> pagesAcrossServices() {
        return pages.stream()
                .filter(PinnablePage::acrossServices)
                .map(PinnablePage::path)
                .toList();
    }

    /** Skips those that are in {@code current}, so that one whose plug-in or team has gone does not block the others. */
    public void check(List<Dashboard> all, List<Dashboard> current, Teams teams) {
        Set<Dashboard> passed = new HashSet<>(current);
        each("dashboards", all, MAX_DASHBOARDS, (path, dashboard) -> {
            if (!passed.contains(dashboard)) {
                check(path, dashboard, teams);
            }
        });
        FieldChecks.distinctNames(
                "dashboards", all.stream().map(Dashboard::name).toList());
    }

    void check(String path, Dashboard dashboard, Teams teams) {
        require(
                NAME.matcher(dashboard.name()).matches(),
                join(path, "name"),
                "up to 64 letters, digits, dots, dashes and underscores.");
        requiredText(join(path, "title"), dashboard.title());
        dashboard
                .team()
                .ifPresent(team -> require(
                        teams.named(team).isPresent(), join(path, "team"), "there is no team \"" + team + "\"."));
        dashboard.service().ifPresent(service -> {
            requiredText(join(path, "service"), service);
            require(
                    !service.equals(DashboardPanel.ALL_SERVICES),
                    join(path, "service"),
                    "name one service. Only a panel can be about all.");
        });
        dashboard.environment().ifPresent(environment -> requiredText(join(path, "environment"), environment));
        dashboard
                .range()
                .ifPresent(range -> require(
                        RANGES.contains(range), join(path, "range"), "one of " + String.join(", ", RANGES) + "."));
        each(join(path, "panels"), dashboard.panels(), MAX_PANELS, this::checkPanel);
        require(
                DocumentCollection.JSON.valueToTree(dashboard).toString().length() <= MAX_CHARS,
                join(path, "panels"),
                "a dashboard has at most " + MAX_CHARS + " characters.");
    }

    private void checkPanel(String path, DashboardPanel panel) {
        panel.title().ifPresent(title -> requiredText(join(path, "title"), title));
        requiredText(join(path, "panel"), panel.panel());
        panel.service().ifPresent(service -> requiredText(join(path, "service"), service));
        require(
                panel.params().orElse(Map.of()).size() <= MAX_PARAMS,
                join(path, "params"),
                "at most " + MAX_PARAMS + ".");
        pages.stream()
                .filter(page -> page.path().equals(panel.page()))
                .findFirst()
                .orElseThrow(() -> new BadFieldException(
                        join(path, "page"),
                        "there are " + pages.stream().map(PinnablePage::path).collect(Collectors.joining(", "))
                                + ", and no \"" + panel.page() + "\"."))
                .check(path, panel);
    }
}

package io.catamount.server.internal.dashboards;

import io.catamount.common.internal.input.Doc;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One chart or table of a page of the console, and what that page was asked. It is stored. */
public record DashboardPanel(
        @Doc("By default the page's own, in the viewer's language.")
        Optional<String> title,

        @Doc("A page of the console, such as transactions.") String page,

        @Doc("One of its charts or tables, such as latency.")
        String panel,

        @Doc("A fixed service, or * for all. Without it, the panel follows the dashboard's.")
        Optional<String> service,

        @Doc("The page's parameters, as its URL has them.") Optional<Map<String, String>> params,
        Optional<Width> width) {
    static final String ALL_SERVICES = "*";

    @Doc(name = "PanelWidth")
    public enum Width {
        THIRD,
        HALF,
        FULL
    }

    public DashboardPanel {
        // Sorted, so that equal panels have one revision and one export.
        params = params.filter(given -> !given.isEmpty())
                .map(given -> Collections.unmodifiableMap(new TreeMap<>(given)));
    }
}

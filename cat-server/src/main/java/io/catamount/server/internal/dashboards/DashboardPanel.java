package io.catamount.server.internal.dashboards;

import io.catamount.common.internal.input.Doc;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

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

    /** The filters by which a panel of all services picks some. */
    private static final List<String> SERVICE_FILTERS =
            List.of("domain", "where.domain", "not.domain", "caller", "callee");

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

    /** The one that it is fixed to, or those that it picks from all. */
    Stream<String> namedServices() {
        return service.equals(Optional.of(ALL_SERVICES))
                ? SERVICE_FILTERS.stream()
                        .map(filter -> params.orElse(Map.of()).getOrDefault(filter, ""))
                        .filter(name -> !name.isEmpty())
                : service.stream();
    }
}

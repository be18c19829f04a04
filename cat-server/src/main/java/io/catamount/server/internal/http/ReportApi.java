package io.catamount.server.internal.http;

import io.catamount.common.time.Clock;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.report.Step;
import io.catamount.consumer.store.Resolution;
import java.util.List;

/** {@code /api/v1/domains} and {@code /api/v1/reports}. */
public final class ReportApi extends Api {
    private final Reports reports;

    private final Clock clock;

    public ReportApi(Reports reports, Clock clock) {
        this.reports = reports;

        this.clock = clock;
    }

    @Override
    void mount(Mount routes) {
        routes.query("/api/v1/domains", call -> new Json().with("domains", named(reports.domains())));
        routes.query("/api/v1/reports", call -> new Json().with("reports", named(reports.names())));
        routes.query("/api/v1/reports/:analyzer", call -> report(call.pathParam("analyzer"), new Parameters(call)));
    }

    private static List<Json> named(List<String> names) {
        return names.stream().map(name -> new Json().with("name", name)).toList();
    }

    private Json report(String analyzer, Parameters parameters) {
        if (!reports.names().contains(analyzer)) {
            throw new Problem(
                    404,
                    "There is no report named \"" + analyzer + "\". There are: " + String.join(", ", reports.names()));
        }
        ReportQuery query = query(analyzer, parameters);
        ReportResult result = reports.query(analyzer, query);
        Json answer = new Json()
                .withText("domain", query.domain())
                .with("from", result.fromMillis())
                .with("to", result.toMillis())
                .with("completeness", completeness(result.caveats()))
                .with("by", result.by())
                .with("total", result.total())
                .with("rows", result.rows());
        return query.step() == null ? answer : answer.with("series", result.series());
    }

    private ReportQuery query(String analyzer, Parameters parameters) {
        String domain = parameters.take("domain").orElse(ReportQuery.ALL_DOMAINS);
        if (domain.equals(ReportQuery.ALL_DOMAINS) && !reports.isAcrossDomains(analyzer)) {
            throw new Problem(400, "The parameter domain is required; /api/v1/domains lists them.");
        }
        long to = parameters.takeTime("to").orElse(Resolution.MINUTE.ceil(clock.millis() + 1));
        long from = parameters.takeTime("from").orElse(to - Resolution.HOUR.millis());
        List<String> by = parameters
                .take("by")
                .map(names -> List.of(names.split(" *, *", -1)))
                .orElse(List.of());
        Step step = parameters.take("step").map(ReportApi::step).orElse(null);
        ReportQuery query = new ReportQuery(domain, from, to, parameters.rest()).withRowsFor(by);
        return step == null ? query : query.withSeries(step, false);
    }

    private static Step step(String text) {
        return switch (text) {
            case "minute" -> Step.MINUTE;
            case "hour" -> Step.HOUR;
            default -> throw new Problem(400, "step must be minute or hour, not \"" + text + "\".");
        };
    }

    private static Json completeness(List<Caveat> caveats) {
        return new Json()
                .with(
                        "complete",
                        caveats.stream().noneMatch(caveat -> caveat.reason().callsMissing()))
                .with("exact", caveats.isEmpty())
                .with(
                        "reasons",
                        caveats.stream()
                                .map(caveat -> new Json()
                                        .with("reason", caveat.reason().label())
                                        .with("message", caveat.message()))
                                .toList());
    }
}

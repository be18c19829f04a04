package io.catamount.server.internal.catreports;

import io.catamount.consumer.report.ReportQuery;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Transactions or events: the types, one type's names, and with graphs their minutes and durations. */
final class CallsPage implements CatReportPage {
    /** With more names than this in a type, only the one that was asked for has its minutes. */
    private static final int MAX_GRAPHS = 500;

    private final String analyzer;
    private final String sortedBy;
    private final CallFigures figures;

    CallsPage(boolean timed) {
        analyzer = timed ? "transaction" : "event";
        sortedBy = timed ? "meanMs" : "count";
        figures = new CallFigures(timed);
    }

    @Override
    public CatElement report(CatPageRequest request) {
        return new Table(request).report();
    }

    @Override
    public CatElement page(CatPageRequest request) {
        Table table = new Table(request);
        return new CatElement()
                .onlyInJson(table.oneType ? "displayNameReport" : "displayTypeReport", table.display())
                .onlyInJson("groups", List.of())
                .onlyInJson("groupIps", List.of())
                .child("report", table.report());
    }

    /** The rows of one request. A model has a machine for each host, and a page has one for all. */
    private final class Table {
        final boolean oneType;

        private final CatPageRequest request;
        private final boolean model;
        private final boolean graphs;
        private final Map<String, String> ofType;
        private final List<String> hosts;
        private final CatRows types;
        private final CatRows names;

        Table(CatPageRequest request) {
            this.request = request;
            ofType = request.parameter("type").map(type -> Map.of("type", type)).orElse(Map.of());
            oneType = !ofType.isEmpty();
            model = request.op == CatPageRequest.Op.MODEL;
            graphs = oneType
                    && (request.op == CatPageRequest.Op.GRAPHS
                            || (model && request.parameter("name").isPresent()));
            hosts = request.hosts(analyzer);
            types = rows("type");
            names = oneType ? rows("name") : CatRows.NONE;
        }

        private ReportQuery query(String dimension) {
            Map<String, String> filters = request.atIp("host", ofType);
            return model ? request.query(filters, dimension, "host") : request.query(filters, dimension);
        }

        private CatRows rows(String dimension) {
            return request.rows(analyzer, graphs ? query(dimension).inDetail() : query(dimension));
        }

        CatElement report() {
            Function<CatRow, Stream<CatElement>> namesOf = names();
            Function<CatRow, CatRows> minutesOf =
                    (model && oneType ? request.minutes(analyzer, query("type")) : CatRows.NONE).matching("host");
            BiFunction<String, CatRows, CatElement> machine = (ip, rows) -> new CatElement()
                    .with("ip", ip)
                    .children("types", "type", rows.map(row -> type(row, namesOf.apply(row), minutesOf.apply(row))));
            return request.report()
                    .onlyInJson("domainNames", List.of())
                    .texts("ips", "ip", hosts.stream())
                    .children(
                            "machines",
                            "machine",
                            model ? types.each("host", machine) : Stream.of(machine.apply(request.ip(), types)));
        }

        private CatElement type(CatRow row, Stream<CatElement> itsNames, CatRows minutes) {
            return figures.totals(row.key("type"), row)
                    .children("names", "name", itsNames)
                    .onlyInJson("graph2s", Map.of())
                    .children("range2s", "range2", minutes.map(figures::minute))
                    .onlyInJson("dynamicAttributes", Map.of());
        }

        private Function<CatRow, Stream<CatElement>> names() {
            String asked = request.parameter("name").orElse(CatPageRequest.ALL);
            if (graphs && !model && asked.equals(CatPageRequest.ALL)) {
                CatRows minutes = request.minutes(analyzer, query("type"));
                return type -> Stream.of(name(CatPageRequest.ALL, type, minutes));
            }
            Function<CatRow, CatRows> namesOf = names.matching("host");
            Function<CatRow, CatRows> minutesOf = (graphs ? minutesOfNames(asked) : CatRows.NONE).matching("name");
            return type -> namesOf.apply(type).map(row -> name(row.key("name"), row, minutesOf.apply(row)));
        }

        /** Name and host are kept together only by the hour, but a lone host's minutes are those of the domain. */
        private CatRows minutesOfNames(String asked) {
            boolean all = names.list().size() <= MAX_GRAPHS;
            return request.minutes(
                    analyzer,
                    hosts.size() == 1 ? request.query(ofType, "name") : query("name"),
                    row -> all || row.key("name").equals(asked));
        }

        private CatElement name(String id, CatRow row, CatRows minutes) {
            return figures.totals(id, row)
                    .children("ranges", "range", minutes.map(figures::minute))
                    .children("durations", "duration", figures.durations(row));
        }

        /** The table that CAT draws, which its JSON has beside the report. */
        CatElement display() {
            Stream<CatRow> sorted = (oneType ? names : types)
                    .list().stream().sorted(Comparator.comparingDouble(row -> -row.number(sortedBy)));
            Stream<CatElement> lines = oneType
                    ? Stream.concat(
                            types.map(total -> line("TOTAL", share("TOTAL", total))),
                            sorted.map(row -> line(row.key("name"), share(row.key("name"), row))))
                    : sorted.map(row -> line(row.key("type"), type(row, Stream.of(), CatRows.NONE)));
            return new CatElement().texts("ips", "ip", hosts.stream()).onlyInJson("results", lines.toList());
        }

        private CatElement share(String id, CatRow row) {
            return figures.totals(id, row)
                    .with("totalPercent", row.number("count") / (double) Math.max(1, types.sum("count")));
        }

        private CatElement line(String id, CatElement detail) {
            return new CatElement().child("detail", detail).with("type", id);
        }
    }
}

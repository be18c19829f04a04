package io.catamount.server.internal.catreports;

import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.ReportQuery;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The applications' own metrics. The page has no report, only the JSON of a chart for each. */
final class BusinessPage implements CatReportPage {
    private static final int MAX_HOURS = 48;
    private static final int MAX_POINTS = 250_000;
    private static final DateTimeFormatter CHART_TIME = DateTimeFormatter.ofPattern("uuuu/MM/dd HH:mm", Locale.ROOT);

    /** What a chart shows, with CAT's word for it in titles. */
    private enum Figure {
        COUNT("次数"),
        SUM("总和"),
        AVG("平均");

        final String label;

        Figure(String label) {
            this.label = label;
        }

        double of(CatRow row) {
            return switch (this) {
                case COUNT -> row.number("count");
                case SUM -> row.number("sum");
                case AVG -> row.count("count") == 0 ? 0 : row.number("sum") / row.number("count");
            };
        }
    }

    @Override
    public CatElement report(CatPageRequest request) {
        ReportQuery query = request.query(request.atIp("host", Map.of()), "name");
        Function<CatRow, CatRows> minutesOf = request.minutes("business", query).matching("name");
        return request.report()
                .children(
                        "businessItems",
                        "business-item",
                        request.rows("business", query)
                                .map(metric -> new CatElement()
                                        .with("id", metric.key("name"))
                                        .with("type", type(metric))
                                        .children(
                                                "segments",
                                                "segment",
                                                minutesOf
                                                        .apply(metric)
                                                        .map(row -> new CatElement()
                                                                .with("id", row.minute())
                                                                .with("count", row.count("count"))
                                                                .with("sum", Figure.SUM.of(row))
                                                                .with("avg", Figure.AVG.of(row))))));
    }

    @Override
    public CatElement page(CatPageRequest request) {
        request.refuseHistory();
        if (!request.parameter("type").orElse("domain").equals("domain")) {
            throw new BadQueryException("type must be domain, as metrics are not grouped by CAT's tags");
        }
        String domain = request.parameter("name").orElse(request.domain());
        CatRange hours = hours(request);
        ReportQuery query =
                new ReportQuery(domain, hours.fromMillis(), hours.toMillis(), Map.of()).withRowsFor(List.of("name"));
        CatRows metrics = request.rows("business", query);
        if (metrics.list().size() * hours.minutes() > MAX_POINTS) {
            throw new BadQueryException("the charts would have over " + MAX_POINTS + " points; shorten timeRange");
        }
        Function<CatRow, CatRows> minutesOf = request.minutes("business", query).matching("name");
        return new CatElement()
                .text(
                        "lineCharts",
                        CatJson.compact(metrics.list().stream()
                                .map(metric -> chart(domain, metric, minutesOf.apply(metric), hours, request.nowMillis))
                                .toList()));
    }

    /** This page alone writes its dates with dashes, and by default looks back from the end of the hour. */
    private static CatRange hours(CatPageRequest request) {
        Map<String, String> dates = new HashMap<>(request.parameters());
        dates.replaceAll((name, text) -> text.replaceFirst("^(\\d{4})-(\\d\\d)-(\\d\\d) (\\d\\d):\\d\\d$", "$1$2$3$4"));
        ZoneId zone = request.range.zone();
        long to = CatRange.time(dates, "endDate", zone).orElse(request.range.toMillis());
        long from = CatRange.time(dates, "startDate", zone).orElse(to - request.count("timeRange", 4) * CatRange.HOUR);
        if (from >= to || to - from > MAX_HOURS * CatRange.HOUR) {
            throw new BadQueryException("the charts can cover from 1 to " + MAX_HOURS + " hours");
        }
        return new CatRange(from, to, zone);
    }

    private static String type(CatRow metric) {
        return switch (metric.key("kind")) {
            case "counter" -> "C";
            case "timer", "gauge" -> "T";
            case "sum" -> "S";
            default -> "S,C";
        };
    }

    private static Map<String, Object> chart(
            String domain, CatRow metric, CatRows minutes, CatRange hours, long nowMillis) {
        Figure figure = switch (type(metric)) {
            case "C" -> Figure.COUNT;
            case "T" -> Figure.AVG;
            default -> Figure.SUM;
        };
        Map<Long, Double> points = new TreeMap<>();
        for (int minute = 0; minute < hours.minutes() && hours.startOf(minute) <= nowMillis; minute++) {
            points.put(hours.startOf(minute), 0.0);
        }
        minutes.list().forEach(row -> points.put(hours.startOf(row.minute()), figure.of(row)));
        String title = metric.key("name") + "(" + figure.label + ")";
        Map<String, Object> chart = new LinkedHashMap<>();
        chart.put("size", hours.minutes());
        chart.put("step", CatRange.MINUTE);
        chart.put(
                "start",
                CHART_TIME.format(Instant.ofEpochMilli(hours.fromMillis()).atZone(hours.zone())));
        chart.put("subTitles", List.of("当前值", "基线值"));
        chart.put("title", title);
        chart.put("unit", "Value/分钟");
        chart.put("id", domain + ":" + metric.key("name") + ":" + figure);
        chart.put("htmlTitle", title.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
        chart.put("values", List.of());
        chart.put("valueObjects", List.of());
        chart.put("datas", List.of(points, Map.of()));
        chart.put("minYlabel", 0.0);
        chart.put("minTickInterval", 0);
        chart.put("yEnabled", true);
        return chart;
    }
}

package io.catamount.distribution.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.load.ShopTraffic;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The benchmark's questions about the domain that has a history. Each answer's count of requests is checked. */
final class ReportQuestions {
    static final String DOMAIN = ShopTraffic.DOMAINS.get(0);
    static final List<String> ZONES = List.of("UTC", "Asia/Shanghai");

    private static final String REPORT = "/api/v1/reports/transaction?domain=" + DOMAIN;
    private static final long HOUR = Duration.ofHours(1).toMillis();

    /** The least and the most requests of the domain that the server can have counted, beside the history. */
    interface LiveRequests {
        long least();

        long most();
    }

    private final History history;
    private final LiveRequests live;
    private final long startMillis;
    private final int days;

    /** The history ends, and the live trees begin, at the start. */
    ReportQuestions(History history, LiveRequests live, long startMillis, int days) {
        this.history = history;
        this.live = live;
        this.startMillis = startMillis;
        this.days = days;
    }

    /** Runs the same code as the timed questions, but leaves nothing in the cache that they could use. */
    void warmUp(Api api) {
        for (String zone : ZONES) {
            for (String type : List.of("SQL", "Call", "Service")) {
                api.get(REPORT + month(zone) + "&step=day&type=" + type);
                api.get(REPORT + "&type=" + type);
            }
        }
    }

    void askHours(Api api, Timings timings, String when) {
        String aligned = "&period=hour&date=" + startMillis;
        ask(api, timings, "hour, aligned, by type, " + when, aligned);
        ask(api, timings, "hour, aligned, by name, " + when, aligned + "&type=URL");
        ask(api, timings, "hour, sliding, by type, " + when, "");
        ask(api, timings, "hour, sliding, by name, " + when, "&type=URL");
    }

    /** No two of these share an entry of the cache. */
    void askMonths(Api api, Timings timings, String zone, String when) {
        String label = "month, " + zone + ", ";
        ask(api, timings, label + "by type, " + when, month(zone));
        ask(api, timings, label + "by name, " + when, month(zone) + "&type=URL");
        ask(api, timings, label + "every name and a series by day, " + when, month(zone) + "&by=type,name&step=day");
    }

    /** Whole days up to the end of today, since a calendar month may have only just begun. */
    private String month(String zone) {
        ZonedDateTime end = Instant.ofEpochMilli(startMillis)
                .atZone(ZoneId.of(zone))
                .truncatedTo(ChronoUnit.DAYS)
                .plusDays(1);
        return "&zone=" + zone + "&from=" + end.minusDays(days + 1L).toInstant() + "&to=" + end.toInstant();
    }

    private void ask(Api api, Timings timings, String label, String parameters) {
        long least = live.least();
        JsonNode answer = timings.time(label, () -> api.get(REPORT + parameters));
        long from = answer.path("from").asLong();
        long to = answer.path("to").asLong();
        // The live trees may have run on into the next hour or day.
        long later = to > System.currentTimeMillis()
                ? 0
                : requests(api.report("transaction", DOMAIN, to, to + 24 * HOUR, "type", "URL", "by", "type"));
        long found = requests(answer) + later - history.requests(from, to);
        long most = live.most();
        timings.check(
                label,
                found >= least && found <= most,
                () -> found + " requests beside the history, and not " + least + " to " + most);
        long inSeries = answer.path("series")
                .valueStream()
                .mapToLong(point -> point.path("count").asLong())
                .sum();
        // Calls may be counted between the rows and the series.
        long slack = (most - least) * ShopTraffic.TRANSACTIONS_PER_TREE;
        timings.check(
                label,
                !answer.has("series")
                        || Math.abs(inSeries - answer.at("/total/count").asLong()) <= slack,
                () -> "the series adds up to " + inSeries + " and not to the total");
    }

    private static long requests(JsonNode report) {
        return report.path("rows")
                .valueStream()
                .filter(row -> row.path("type").asText().equals("URL"))
                .mapToLong(row -> row.path("count").asLong())
                .sum();
    }
}

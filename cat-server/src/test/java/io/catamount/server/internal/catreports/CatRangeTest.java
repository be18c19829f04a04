package io.catamount.server.internal.catreports;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatRangeTest {
    /** A Tuesday, two days after New York's clocks went forward. */
    private static final long NOW = Instant.parse("2026-03-10T10:20:00Z").toEpochMilli();

    @ParameterizedTest
    @CsvSource(textBlock = """
            Asia/Shanghai,    step=0,                                2026-03-10 18:00:00, 2026-03-10 18:59:59
            Asia/Shanghai,    date=2026030100&step=-1,               2026-02-28 23:00:00, 2026-02-28 23:59:59
            Asia/Kolkata,     date=2026031015,                       2026-03-10 15:30:00, 2026-03-10 16:29:59
            Asia/Shanghai,    reportType=day,                        2026-03-09 00:00:00, 2026-03-09 23:59:59
            America/New_York, reportType=day&date=20260308,          2026-03-08 00:00:00, 2026-03-08 23:59:59
            America/New_York, reportType=week,                       2026-03-07 00:00:00, 2026-03-13 23:59:59
            UTC,              reportType=month&date=20260331&step=-1, 2026-02-01 00:00:00, 2026-02-28 23:59:59
            UTC,              reportType=day&startDate=20260101&endDate=2026010306, 2026-01-01 00:00:00, 2026-01-03 05:59:59
            """)
    void datesAreInTheServersZone(ZoneId zone, String query, String start, String end) {
        Map<String, String> parameters = Pattern.compile("(\\w+)=([^&]+)")
                .matcher(query)
                .results()
                .collect(Collectors.toMap(pair -> pair.group(1), pair -> pair.group(2)));
        CatRange range = query.contains("reportType")
                ? CatRange.history(parameters, NOW, zone)
                : CatRange.hour(parameters, NOW, zone);

        assertThat(range.show(range.fromMillis())).isEqualTo(start);
        assertThat(range.show(range.toMillis() - 1)).isEqualTo(end);
    }
}

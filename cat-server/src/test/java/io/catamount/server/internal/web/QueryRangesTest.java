package io.catamount.server.internal.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryRangesTest {
    /** New York's clocks went forward that night. */
    private static final long NOW = Instant.parse("2026-03-08T16:29:20Z").toEpochMilli();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            zone=UTC                                             | 03-08T15:30 03-08T16:30
            period=hour&zone=+05:30                              | 03-08T15:30 03-08T16:30
            period=day&zone=America/New_York                     | 03-08T05:00 03-09T04:00
            period=day&date=2026-11-01&zone=America/New_York     | 11-01T04:00 11-02T05:00
            period=day&zone=Asia/Shanghai                        | 03-08T16:00 03-09T16:00
            period=week                                          | 03-02T00:00 03-09T00:00
            period=month&date=2026-02&zone=Asia/Kathmandu        | 01-31T18:15 02-28T18:15
            period=hour&date=2026-02-03T09&zone=-03:00           | 02-03T12:00 02-03T13:00
            period=day&date=2026-02-03T23:00Z&zone=Asia/Shanghai | 02-03T16:00 02-04T16:00
            period=day&date=1770000000000                        | 02-02T00:00 02-03T00:00
            """)
    void aPeriodFollowsTheZonesCalendar(String query, String range) {
        assertThat(text(take(query).current())).isEqualTo(range);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            compare=previous                                          | 03-08T14:30 03-08T15:30
            compare=week                                              | 03-01T15:30 03-01T16:30
            compare=day&zone=America/New_York                         | 03-07T16:30 03-07T17:30
            period=hour&compare=previous                              | 03-08T15:00 03-08T15:30
            period=day&compare=previous&zone=America/New_York         | 03-07T05:00 03-07T17:30
            period=month&compare=previous                             | 02-01T00:00 02-08T16:30
            period=month&date=2026-02&compare=month                   | 01-01T00:00 02-01T00:00
            period=day&date=2026-03-30&compare=month                  | 02-28T00:00 03-01T00:00
            from=2026-03-30T00:00Z&to=2026-03-31T00:00Z&compare=month | 02-28T00:00 03-01T00:00
            from=2026-03-08T16:00Z&to=2026-03-08T18:00Z&compare=day   | 03-07T16:00 03-07T16:30
            compareFrom=2026-01-01T00:00Z&compareTo=2026-01-03T00:00Z | 01-01T00:00 01-03T00:00
            """)
    void theEarlierRangeIsLikeThePartThatHasPassed(String query, String range) {
        assertThat(text(take(query).earlier())).isEqualTo(range);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            period=year                      | hour, day, week, month
            period=day&from=60000            | either period
            date=2026-01-01                  | needs a period
            period=day&date=2026-02-30       | 2026-02-30
            period=day&date=20260203         | must be like
            period=day&date=0001-01          | 1970
            zone=Mars/Olympus                | Asia/Shanghai
            zone=-01:02:03                   | whole minutes
            compare=year                     | previous
            compareFrom=60000                | both compareFrom and compareTo
            compareFrom=120000&compareTo=600 | is after compareTo
            period=month&compare=day         | compare=previous
            """)
    void aBadRangeIsRefusedWithItsCause(String query, String cause) {
        assertThatThrownBy(() -> take(query))
                .isInstanceOf(ProblemException.class)
                .hasMessageContaining(cause);
    }

    private static QueryRanges take(String query) {
        return QueryRanges.take(new QueryParameters("/?" + query), Duration.ofHours(1), NOW);
    }

    private static String text(QueryRanges.Range range) {
        return (Instant.ofEpochMilli(range.fromMillis()) + " " + Instant.ofEpochMilli(range.toMillis()))
                .replaceAll("2026-|:00Z", "");
    }
}

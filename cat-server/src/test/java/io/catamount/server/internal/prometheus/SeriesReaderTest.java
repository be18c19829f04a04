package io.catamount.server.internal.prometheus;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SeriesReaderTest {
    @ParameterizedTest
    @EnumSource(names = {"STORE_DOWN", "UNREACHABLE", "WIDENED"})
    void aReportThatMayLackAnyPartGivesAnErrorAndNoSeries(Caveat.Reason reason) {
        Reports reports = mock(Reports.class);
        when(reports.query(any(), any()))
                .thenReturn(new ReportResult(
                        TEN,
                        NOW,
                        List.of(),
                        List.of(),
                        Map.of(),
                        List.of(),
                        List.of(new Caveat(reason, "The cause."))));
        SeriesReader reader = new SeriesReader(
                reports,
                ReportMetrics.ALL.get(0),
                new LabelSelector(List.of()),
                ReadTimeline.of(RemoteReads.query(TEN, NOW), new ReadTimeline.Kept(0, 0, NOW), true),
                new ReadBudget(1 << 20, new ManualClock(NOW)));

        assertThatThrownBy(() -> reader.read(ServiceKey.parse("shop"), Map.of()))
                .hasMessageContaining("The cause.");
    }

    @Test
    void aDayWithoutCallsTakesOneQuery() {
        Reports reports = mock(Reports.class);
        when(reports.query(any(), any()))
                .thenReturn(new ReportResult(TEN, NOW, List.of(), List.of(), Map.of(), List.of(), List.of()));
        ReadTimeline timeline = ReadTimeline.of(
                RemoteReads.query(NOW - 59 * 24 * HOUR - 12 * HOUR, NOW), new ReadTimeline.Kept(0, 0, NOW), true);

        new SeriesReader(
                        reports,
                        ReportMetrics.ALL.get(0),
                        new LabelSelector(List.of()),
                        timeline,
                        new ReadBudget(1 << 20, new ManualClock(NOW)))
                .read(ServiceKey.parse("shop"), Map.of());

        verify(reports, times(60)).query(any(), any());
    }
}

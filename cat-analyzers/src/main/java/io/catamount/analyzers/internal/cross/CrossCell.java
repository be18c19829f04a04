package io.catamount.analyzers.internal.cross;

import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.internal.cells.TimedCalls;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.report.Caveat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The same remote calls as the caller and the callee measured them. A side is null until it reports a call. */
final class CrossCell implements Cell<CrossCell> {
    private @Nullable TimedCalls client;
    private @Nullable TimedCalls server;

    TimedCalls side(boolean calling) {
        if (calling) {
            client = client == null ? new TimedCalls() : client;
            return client;
        }
        server = server == null ? new TimedCalls() : server;
        return server;
    }

    @Override
    public void merge(CrossCell other) {
        if (other.client != null) {
            side(true).merge(other.client);
        }
        if (other.server != null) {
            side(false).merge(other.server);
        }
    }

    @Override
    public void writeTo(ByteSink sink) {
        sink.writeByte((client == null ? 0 : 1) | (server == null ? 0 : 2));
        sides().forEach(side -> side.writeTo(sink));
    }

    static CrossCell readFrom(ByteSource source) {
        CrossCell cell = new CrossCell();
        int present = source.readByte();
        cell.client = (present & 1) == 0 ? null : TimedCalls.readFrom(source);
        cell.server = (present & 2) == 0 ? null : TimedCalls.readFrom(source);
        return cell;
    }

    private List<TimedCalls> sides() {
        if (client == null) {
            return server == null ? List.of() : List.of(server);
        }
        return server == null ? List.of(client) : List.of(client, server);
    }

    /** Both sides count the same calls, so the sum would be double. */
    @Override
    public long calls() {
        return Math.max(client == null ? 0 : client.calls(), server == null ? 0 : server.calls());
    }

    @Override
    public long failures() {
        return Math.max(client == null ? 0 : client.failures(), server == null ? 0 : server.failures());
    }

    @Override
    public void describe(Map<String, @Nullable Object> row, double seconds) {
        row.put("client", describe(client, seconds));
        row.put("server", describe(server, seconds));
        row.put(
                "gapMs",
                client == null || server == null || !areTheSameCalls(client.ran(), server.ran())
                        ? null
                        : ReportMath.millis(client.meanMicros() - server.meanMicros()));
    }

    /** The sides are not paired call by call, so their means compare only if they counted nearly as many. */
    private static boolean areTheSameCalls(long asked, long served) {
        return asked > 0 && Math.abs(asked - served) <= Math.max(asked, served) / 10;
    }

    private static @Nullable Map<String, @Nullable Object> describe(@Nullable TimedCalls side, double seconds) {
        if (side == null) {
            return null;
        }
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        side.describe(fields, seconds);
        return fields;
    }

    @Override
    public void linkedTraces(Consumer<String> ids) {
        sides().forEach(side -> side.linkedTraces(ids));
    }

    @Override
    public List<Caveat> caveats() {
        TimedCalls both = new TimedCalls();
        sides().forEach(both::merge);
        return both.caveats();
    }
}

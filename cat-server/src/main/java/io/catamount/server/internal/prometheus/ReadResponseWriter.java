package io.catamount.server.internal.prometheus;

import com.google.protobuf.WireFormat;
import io.catamount.server.internal.prometheus.schema.QueryResult;
import io.catamount.server.internal.prometheus.schema.ReadResponse;
import io.catamount.server.internal.prometheus.schema.TimeSeries;

/** Writes a {@link ReadResponse} a series at a time, and holds it only compressed. For one thread. */
final class ReadResponseWriter {
    private static final int RESULT_TAG = ReadResponse.RESULTS_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;

    private final SnappyBlock response = new SnappyBlock();
    private SnappyBlock result = new SnappyBlock();

    void add(TimeSeries series) {
        // Messages that follow each other parse as one, with their lists joined.
        result.write(QueryResult.newBuilder().addSeries(series).build().toByteArray());
    }

    /** Ends the series of one query. */
    void endResult() {
        response.writeVarint(RESULT_TAG);
        response.writeVarint(result.length());
        response.append(result);
        result = new SnappyBlock();
    }

    byte[] finish() {
        return response.toBytes();
    }
}

package io.catamount.server.internal.explore;

import io.catamount.analyzers.internal.explore.Explorer;
import io.catamount.consumer.internal.scan.ScanBudget;
import io.catamount.server.internal.web.ApiJson;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.Response;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;

/** Answers a scan, with its progress first for a caller that asks for events. A caller that goes away cancels it. For one use. */
final class ScanResponse {
    private static final String EVENTS = "text/event-stream";

    static final String DESCRIPTION = " With Accept: " + EVENTS
            + ", events named progress give the share that is done, and one named answer the JSON."
            + " Closing the connection cancels the scan.";

    private final HttpServerResponse response;
    private final boolean streams;

    ScanResponse(ApiRequest request, boolean mayStream) {
        response = request.context().response();
        streams = mayStream && request.accepts(EVENTS);
    }

    Explorer.Run run(Duration budget) {
        return new Explorer.Run(new ScanBudget(budget.toMillis(), response::closed), done -> {
            if (streams) {
                write("progress", Double.toString(done));
            }
        });
    }

    /** What is left to send. */
    Response endWith(Record answer) {
        if (!streams) {
            return Response.json(answer);
        }
        write("answer", ApiJson.text(answer));
        return last -> new byte[0];
    }

    private void write(String event, String data) {
        if (response.closed()) {
            return;
        }
        if (!response.headWritten()) {
            response.setChunked(true)
                    .putHeader("Content-Type", EVENTS)
                    .putHeader("Cache-Control", "no-store")
                    .putHeader("X-Accel-Buffering", "no");
        }
        response.write(Buffer.buffer("event: " + event + "\ndata: " + data + "\n\n"));
    }
}

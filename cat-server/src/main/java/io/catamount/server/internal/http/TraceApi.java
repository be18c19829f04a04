package io.catamount.server.internal.http;

import io.catamount.common.message.MessageId;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.consumer.internal.trace.Traces;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.Reports;
import java.io.IOException;
import java.time.Instant;
import java.util.OptionalLong;

/** {@code /api/v1/traces} and {@code /api/v1/traces/{id}}. */
public final class TraceApi extends Api {
    private final Traces traces;
    private final TraceSearchAnswer search;

    public TraceApi(Traces traces, Reports reports, Clock clock) {
        this.traces = traces;
        this.search = new TraceSearchAnswer(traces, reports, clock);
    }

    @Override
    void mount(Mount routes) {
        routes.query("/api/v1/traces", Access.VIEWER, call -> search.answer(new Parameters(call)));
        routes.query("/api/v1/traces/:id", Access.VIEWER, call -> trace(call.pathParam("id"), new Parameters(call)));
    }

    private Reply trace(String id, Parameters parameters) {
        int skip = parameters.takeCount("skip").orElse(0);
        parameters.refuseOthers();
        try {
            return traces.read(id, trace -> new TraceAnswer(trace, skip).describe(id))
                    .orElseThrow(() -> notFound(id));
        } catch (UnreachableException e) {
            throw new Problem(
                    503,
                    Caveat.Reason.UNREACHABLE.label(),
                    "The trace " + id + " was not found, and not all could be searched. " + e.getMessage());
        } catch (IOException e) {
            throw new Problem(500, "unreadable", "The trace " + id + " could not be read: " + e.getMessage());
        }
    }

    private Problem notFound(String id) {
        OptionalLong expiredBefore = traces.expiredBeforeMillis(id);
        if (expiredBefore.isPresent()) {
            return new Problem(
                    404,
                    "expired",
                    "The trace " + id + " has expired, if it ever arrived: its id dates from "
                            + Instant.ofEpochMilli(
                                    MessageId.parse(id).hourMillis().orElseThrow())
                            + ", and traces are kept in full only from "
                            + Instant.ofEpochMilli(expiredBefore.getAsLong()) + ".");
        }
        return new Problem(
                404, "unknown", "The trace " + id + " is unknown. A client that samples sends only some of its trees.");
    }
}

package io.catamount.server.internal.traces;

import io.catamount.analyzers.internal.focus.FocusTarget;
import io.catamount.analyzers.internal.focus.SpanFilter;
import io.catamount.analyzers.internal.focus.TraceFocus;
import io.catamount.common.message.MessageId;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.consumer.internal.trace.PastedIds;
import io.catamount.consumer.internal.trace.TraceReader;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.Reports;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import java.io.IOException;
import java.time.Instant;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.LongFunction;

/** {@code /api/v1/traces} and {@code /api/v1/traces/{id}}. */
public final class TraceApi implements Api {
    private final TraceReader traces;
    private final LongFunction<NameRules> rules;
    private final TraceSearchAnswer search;

    /** The rules are those for trees received at a given time. */
    public TraceApi(TraceReader traces, LongFunction<NameRules> rules, Reports reports, Clock clock) {
        this.traces = traces;
        this.rules = rules;
        this.search = new TraceSearchAnswer(traces, reports, clock);
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.query("/api/v1/traces", Access.VIEWER, call -> search.answer(new QueryParameters(call)));
        routes.query(
                "/api/v1/traces/:id", Access.VIEWER, call -> trace(call.pathParam("id"), new QueryParameters(call)));
    }

    private Response trace(String pasted, QueryParameters parameters) {
        String id = PastedIds.idIn(pasted).orElse(pasted);
        int skip = parameters.takeCount("skip").orElse(0);
        SpanFilter filter = spanFilter(parameters);
        FocusTarget blame = parameters
                .takeChoice("blame", "failure", "time")
                .map(word -> FocusTarget.valueOf(word.toUpperCase(Locale.ROOT)))
                .orElse(null);
        parameters.refuseOthers();
        try {
            return traces.read(
                            id,
                            trace -> new TraceAnswer(trace, skip)
                                    .describe(id)
                                    .with("focus", new TraceFocus(trace, id, rules).find(filter, blame)))
                    .orElseThrow(() -> notFound(id));
        } catch (UnreachableException e) {
            throw new ProblemException(
                    503,
                    Caveat.Reason.UNREACHABLE.label(),
                    "The trace " + id + " was not found, and not all could be searched. " + e.getMessage());
        } catch (IOException e) {
            throw new ProblemException(500, "unreadable", "The trace " + id + " could not be read: " + e.getMessage());
        }
    }

    private static SpanFilter spanFilter(QueryParameters parameters) {
        return new SpanFilter(
                parameters.take("domain").orElse(null),
                parameters.take("host").orElse(null),
                parameters.takeTime("start").orElse(null),
                parameters.takeCount("spanNumber").orElse(null),
                parameters
                        .takeChoice("role", TraceFocus.ROLES.toArray(String[]::new))
                        .orElse(null),
                parameters.take("type").orElse(null),
                parameters.take("name").orElse(null),
                // An empty parameter counts as absent, so the empty fingerprint has a word.
                parameters
                        .take("fingerprint")
                        .map(text -> text.equals("none") ? "" : text)
                        .orElse(null),
                parameters.take("peer").orElse(null),
                parameters.take("address").orElse(null),
                parameters.take("operation").orElse(null));
    }

    private ProblemException notFound(String id) {
        OptionalLong expiredBefore = traces.expiredBeforeMillis(id);
        if (expiredBefore.isPresent()) {
            return new ProblemException(
                    404,
                    "expired",
                    "The trace " + id + " has expired, if it ever arrived: its id dates from "
                            + Instant.ofEpochMilli(
                                    MessageId.parse(id).hourMillis().orElseThrow())
                            + ", and traces are kept in full only from "
                            + Instant.ofEpochMilli(expiredBefore.getAsLong()) + ".");
        }
        return new ProblemException(
                404, "unknown", "The trace " + id + " is unknown. A client that samples sends only some of its trees.");
    }
}

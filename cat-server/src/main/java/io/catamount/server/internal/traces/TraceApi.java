package io.catamount.server.internal.traces;

import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.focus.FocusTarget;
import io.catamount.analyzers.internal.focus.SpanFilter;
import io.catamount.analyzers.internal.focus.TraceFocus;
import io.catamount.analyzers.internal.profile.Profile;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.message.MessageId;
import io.catamount.common.message.MessageTree;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.consumer.internal.trace.IncomingLinks;
import io.catamount.consumer.internal.trace.TraceIdParser;
import io.catamount.consumer.internal.trace.TraceReader;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.trace.Trace;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RequestedRange;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/** {@code /api/v1/traces} and {@code /api/v1/traces/{id}}. */
public final class TraceApi implements Api {
    private static final Param ID =
            Param.text("id", "A message id, or a W3C trace id in any form that logs and headers have.");
    private static final Param SKIP = Param.integer("skip", "The nextSkip of the page before.")
            .atLeast(0)
            .byDefault(0)
            .example(1);
    private static final Param TREE = Param.integer("tree", "The tree's index in the trace.")
            .atLeast(0)
            .byDefault(0)
            .example(0);
    private static final Param SPAN = Param.integer("span", "The span's index in that tree.")
            .atLeast(0)
            .byDefault(0)
            .example(0);
    private static final Param DOMAIN = Param.text("domain", "The focus is sought in trees of this domain.");
    private static final Param HOST = Param.text("host", "And of this host.");
    private static final Param START =
            Param.integer("start", "And that began at this time.").example(1_773_138_600_000L);
    private static final Param SPAN_NUMBER =
            Param.integer("spanNumber", "The span's place in its tree.").atLeast(0);
    private static final Param ROLE =
            Param.choice("role", "What the span is to the reports.", TraceFocus.ROLES.toArray(String[]::new));
    private static final Param TYPE = Param.text("type", "The span's type.");
    private static final Param NAME = Param.text("name", "Its name as sent or as folded.");
    private static final Param FINGERPRINT =
            Param.text("fingerprint", "An error's, as in the problem report, or none for the empty one.");
    private static final Param PEER =
            Param.text("peer", "The service, database, cache, queue or host at its other end.");
    private static final Param ADDRESS = Param.text("address", "A span whose other end has this host is preferred.");
    private static final Param OPERATION =
            Param.text("operation", "A span with this method or operation is preferred.");
    private static final Param BLAME = Param.choice(
            "blame",
            "Goes on from that span to where its failure began, or to the call that it waited for longest.",
            "failure",
            "time");

    private final TraceReader traces;
    private final LongFunction<NameRules> rules;
    private final TraceSearcher searcher;

    /** The rules are those for trees received at a given time. */
    public TraceApi(
            TraceReader traces,
            LongFunction<NameRules> rules,
            ServiceReports reports,
            AnswerCaveats caveats,
            Clock clock) {
        this.traces = traces;
        this.rules = rules;
        this.searcher = new TraceSearcher(traces, reports, caveats, clock);
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/api/v1/traces", Access.VIEWER, "searchTraces", "Searches for trees, by default in the last hour")
                .describe(QueryParameters.FILTERS + " They are about the same span as type and name.")
                .params(QueryParameters.SERVICES)
                .params(RequestedRange.PARAMS)
                .params(TraceSearcher.PARAMS)
                .returns("A page of hits.")
                .answer(TraceSearchAnswer.class, request -> searcher.search(request.parameters()));
        routes.get("/api/v1/traces/:id", Access.VIEWER, "trace", "One trace, stitched across services, forks and parts")
                .describe("A 404 has the reason expired or unknown.")
                .params(ID, SKIP, DOMAIN, HOST, START, SPAN_NUMBER, ROLE)
                .params(TYPE, NAME, FINGERPRINT, PEER, ADDRESS, OPERATION, BLAME)
                .returns("The tree that was asked for, and then the others from the top down.")
                .answer(TraceAnswer.class, request -> trace(request.pathParam(ID.name()), request.parameters()));
        routes.get(
                        "/api/v1/traces/:id/profile",
                        Access.VIEWER,
                        "traceProfile",
                        "The stack samples in and under one span of a trace")
                .params(ID, TREE, SPAN)
                .returns("It is empty for a span that has no sampledMs.")
                .answer(Profile.class, request -> profile(request.pathParam(ID.name()), request.parameters()));
    }

    private TraceAnswer trace(String pasted, QueryParameters parameters) {
        String id = TraceIdParser.idIn(pasted).orElse(pasted);
        int skip = parameters.takeCount(SKIP);
        SpanFilter filter = spanFilter(parameters);
        FocusTarget blame = parameters
                .takeChoice(BLAME)
                .map(word -> FocusTarget.valueOf(word.toUpperCase(Locale.ROOT)))
                .orElse(null);
        parameters.refuseOthers();
        return read(
                id,
                (trace, profiles) -> new TracePager(trace, linksTo(trace), new TraceSamples(trace, profiles), skip)
                        .page(id, new TraceFocus(trace, id, rules).find(filter, blame)));
    }

    private Profile profile(String pasted, QueryParameters parameters) {
        int tree = parameters.takeCount(TREE);
        int span = parameters.takeCount(SPAN);
        parameters.refuseOthers();
        return read(
                TraceIdParser.idIn(pasted).orElse(pasted),
                (trace, profiles) -> new TraceSamples(trace, profiles).profileOf(tree, span));
    }

    private <T> T read(String id, BiFunction<Trace, List<MessageTree>, T> reader) {
        try {
            return traces.readWithProfiles(id, reader).orElseThrow(() -> notFound(id));
        } catch (UnreachableException e) {
            throw new ProblemException(
                    503,
                    Caveat.Reason.UNREACHABLE.label(),
                    "The trace " + id + " was not found, and not all could be searched. " + e.getMessage());
        } catch (IOException e) {
            throw new ProblemException(500, "unreadable", "The trace " + id + " could not be read: " + e.getMessage());
        }
    }

    private List<IncomingLinks.Link> linksTo(Trace trace) {
        try {
            return traces.linksTo(trace.trees().stream()
                    .map(tree -> TreeKeys.traceId(tree.message().w3cIds()))
                    .collect(Collectors.toSet()));
        } catch (IOException e) {
            throw new ProblemException(
                    500, "unreadable", "The links to the trace could not be read: " + e.getMessage());
        }
    }

    private static SpanFilter spanFilter(QueryParameters parameters) {
        return new SpanFilter(
                parameters.take(DOMAIN).orElse(null),
                parameters.take(HOST).orElse(null),
                parameters.takeTime(START.name()).orElse(null),
                parameters.takeCount(SPAN_NUMBER.name()).orElse(null),
                parameters.takeChoice(ROLE).orElse(null),
                parameters.take(TYPE).orElse(null),
                parameters.take(NAME).orElse(null),
                // An empty parameter counts as absent, so the empty fingerprint has a word.
                parameters
                        .take(FINGERPRINT)
                        .map(text -> text.equals("none") ? "" : text)
                        .orElse(null),
                parameters.take(PEER).orElse(null),
                parameters.take(ADDRESS).orElse(null),
                parameters.take(OPERATION).orElse(null));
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

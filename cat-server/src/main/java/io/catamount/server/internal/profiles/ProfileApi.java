package io.catamount.server.internal.profiles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.profile.HangingRequest;
import io.catamount.analyzers.internal.profile.ProfileQuery;
import io.catamount.analyzers.internal.profile.Profiler;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.profile.ThreadStack;
import io.catamount.common.time.Clock;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.QueryRanges;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** {@code /api/v1/profiles} and {@code /api/v1/hanging}. */
public final class ProfileApi implements Api {
    private static final Duration SCAN_TIME = Duration.ofSeconds(10);
    private static final int MAX_HANGING = 100;
    private static final Param TYPE = Param.text("type", "Of the requests, or of the spans whose own time is wanted.");
    private static final Param NAME = Param.text("name", "Likewise, as sent or as folded.");
    private static final Param HOST = Param.text("host", "Only this host's samples.");
    private static final Param VERSION = Param.text("version", "Only those of this version of the service.");
    private static final Param COMPARE_VERSION = Param.text(
            "compareVersion", "Adds the profile of this version as earlier, over the earlier range if there is one.");
    private static final Param STATE =
            Param.choice("state", "Only the time in which threads did this.", "running", "waiting", "blocked");
    private static final Param SLOW =
            Param.flag("slow", "Only the time after requests had become slow, or only that before.");
    private static final Param FORMAT = Param.choice(
                    "format",
                    "Collapsed is a line for each stack: its frames with semicolons between, a space, and its milliseconds.",
                    "json",
                    "collapsed")
            .byDefault("json");

    private final Profiler profiler;
    private final ServiceReports reports;
    private final Clock clock;

    @Doc(name = "Profiles")
    private record ProfileAnswer(
            @JsonUnwrapped ServiceScope scope,
            @JsonUnwrapped Profiler.Merged current,
            Optional<Profiler.Merged> earlier) {}

    @Doc(name = "Hanging")
    private record HangingAnswer(
            @JsonUnwrapped ServiceScope scope,
            @Doc("The oldest first. At most 100.") List<HangingRequest> requests,
            @Doc("Of all, up to about a thousand.") int count) {}

    public ProfileApi(Profiler profiler, ServiceReports reports, Clock clock) {
        this.profiler = profiler;
        this.reports = reports;
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get(
                        "/api/v1/profiles",
                        Access.VIEWER,
                        "profiles",
                        "Where a service's requests spend their time, by stack")
                .describe("By default of the last hour. It is an estimate from samples.")
                .params(QueryParameters.SERVICE)
                .params(QueryRanges.PARAMS)
                .params(TYPE, NAME, HOST, VERSION, COMPARE_VERSION, STATE, SLOW, FORMAT)
                .returns("The merged samples.")
                .header(Completeness.HEADER, Completeness.HEADER_DESCRIPTION)
                .produces(Response.JSON, ProfileAnswer.class)
                .produces("text/plain")
                .on(HandlerPool.SCANS)
                .respond(request -> profile(request.parameters()));
        routes.get(
                        "/api/v1/hanging",
                        Access.VIEWER,
                        "hanging",
                        "The requests that have run for ten seconds and have not ended")
                .params(QueryParameters.SERVICES)
                .returns("Each with its latest stack.")
                .answer(HangingAnswer.class, request -> hanging(request.parameters()));
    }

    private Response profile(QueryParameters parameters) {
        ServiceScope scope = reports.scopeOf(parameters.takeService());
        QueryRanges ranges = QueryRanges.take(parameters, Duration.ofHours(1), clock.millis());
        ProfileQuery query = new ProfileQuery(
                scope.reportDomain(),
                ranges.current().fromMillis(),
                ranges.current().toMillis(),
                parameters.take(TYPE).orElse(null),
                parameters.take(NAME).orElse(null),
                parameters.take(HOST).orElse(null),
                parameters.take(VERSION).orElse(null),
                parameters
                        .takeChoice(STATE)
                        .map(state -> ThreadStack.State.valueOf(state.toUpperCase(Locale.ROOT)))
                        .orElse(null),
                parameters
                        .takeChoice(SLOW.name(), "true", "false")
                        .map(Boolean::valueOf)
                        .orElse(null),
                false);
        Optional<String> otherVersion = parameters.take(COMPARE_VERSION);
        boolean collapsed = parameters.takeChoice(FORMAT).equals(Optional.of("collapsed"));
        parameters.refuseOthers();
        boolean compares = otherVersion.isPresent() || ranges.earlier() != null;
        if (collapsed && compares) {
            throw new ProblemException(400, "Collapsed stacks hold one profile. Ask for each side apart.");
        }
        Profiler.Merged current = profiler.merge(query, SCAN_TIME);
        if (collapsed) {
            return Response.of(
                            "text/plain; charset=utf-8",
                            current.profile().collapsed().getBytes(UTF_8))
                    .withHeader(
                            Completeness.HEADER, current.range().completeness().inBrief());
        }
        QueryRanges.Range other = requireNonNullElse(ranges.earlier(), ranges.current());
        return Response.json(new ProfileAnswer(
                scope,
                current,
                compares
                        ? Optional.of(profiler.merge(
                                query.over(other.fromMillis(), other.toMillis(), otherVersion.orElse(query.version())),
                                SCAN_TIME))
                        : Optional.empty()));
    }

    private HangingAnswer hanging(QueryParameters parameters) {
        ServiceSelector wanted = parameters.takeServices();
        parameters.refuseOthers();
        ServiceScope scope = reports.scopeOf(wanted);
        ServiceDirectory services = reports.services();
        List<HangingRequest> all = profiler.hanging(scope.key(), clock.millis(), SCAN_TIME).stream()
                .filter(request -> wanted.namespace().isEmpty()
                        || wanted.matches(services.peerIn(scope.key().environment(), request.service())))
                .toList();
        return new HangingAnswer(scope, all.stream().limit(MAX_HANGING).toList(), all.size());
    }
}

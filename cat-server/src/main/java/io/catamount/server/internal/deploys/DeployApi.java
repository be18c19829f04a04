package io.catamount.server.internal.deploys;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.deploys.RolloutFinder;
import io.catamount.analyzers.internal.deploys.RolloutJudge;
import io.catamount.analyzers.internal.deploys.RolloutVerdict;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.FieldChecks;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.store.Store;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.QueryRanges;
import io.catamount.server.internal.web.RequestedRange;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code /api/v1/deploys} and {@code /api/v1/deploys/verdict}. */
public final class DeployApi implements Api {
    private static final int MAX_LISTED = 1_000;
    private static final long SOUGHT_MILLIS = Duration.ofDays(7).toMillis();

    /** An announcement and its version's first calls are one deploy if they are this close. */
    private static final long SAME_MILLIS = Duration.ofHours(1).toMillis();

    /** One that comes longer than this after them is of another try. */
    private static final long LATE_MILLIS = Duration.ofMinutes(5).toMillis();

    /** So long after a minute, its trees have come. */
    private static final long ARRIVAL_MILLIS = 15_000;

    private static final Param VERSION = Param.text(
                    "version", "By default, the service's latest deploy of the last seven days.")
            .example("1.4.0");
    private static final Param TIME =
            Param.text("time", "The latest deploy up to this time.").example("2026-03-10T10:00Z");

    private final AnnouncementRepository announcements;
    private final ServiceReports reports;
    private final Clock clock;

    private record Deploys(
            @JsonUnwrapped ServiceScope scope,

            @Doc("The latest " + MAX_LISTED + ", the latest first.")
            List<Deploy> deploys) {}

    private record DeployVerdict(
            @JsonUnwrapped ServiceScope scope,
            Deploy deploy,
            @JsonUnwrapped RolloutVerdict verdict) {}

    private record NewDeploy(
            String domain,
            Optional<String> environment,
            Optional<String> namespace,

            @Doc("As service.version will give it. Leave it out for a change of settings.")
            Optional<String> version,

            Optional<String> description,
            @Doc("By default now. " + Doc.TIME) Optional<Long> time) {}

    public DeployApi(Store store, ServiceReports reports, Clock clock) throws NewerFormatException {
        announcements = new AnnouncementRepository(store);
        this.reports = reports;
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get(
                        "/api/v1/deploys",
                        Access.VIEWER,
                        "deploys",
                        "Lists new versions and announced changes, by default of the last day")
                .params(QueryParameters.SERVICES)
                .params(RequestedRange.PARAMS)
                .returns("The deploys.")
                .answer(Deploys.class, request -> list(request.parameters()));
        routes.post(
                        "/api/v1/deploys",
                        Access.EDITOR,
                        "announceDeploy",
                        "Announces a deploy, or any other change to a service")
                .returns("The deploy.")
                .answer(NewDeploy.class, Deploy.class, this::announce);
        routes.get(
                        "/api/v1/deploys/verdict",
                        Access.VIEWER,
                        "deployVerdict",
                        "Judges a deploy against what ran before it")
                .describe("A version that has sent no calls yet is pending.")
                .params(QueryParameters.SERVICE)
                .params(VERSION, TIME)
                .returns("The verdict, and its reasons.")
                .answer(DeployVerdict.class, request -> judge(request.parameters()));
    }

    private Deploys list(QueryParameters parameters) {
        ServiceSelector wanted = parameters.takeServices();
        QueryRanges.Range range = QueryRanges.takeOne(parameters, Duration.ofDays(1), clock.millis())
                .current();
        parameters.refuseOthers();
        ServiceScope scope = reports.scopeOf(wanted);
        Predicate<ServiceKey> isWanted = scope.key().isAll()
                ? key -> key.environment().equals(scope.key().environment()) && wanted.matches(key)
                : scope.key()::equals;
        return new Deploys(
                scope,
                deploys(isWanted, range.fromMillis(), range.toMillis())
                        .limit(MAX_LISTED)
                        .toList());
    }

    private Stream<Deploy> deploys(Predicate<ServiceKey> isWanted, long fromMillis, long toMillis) {
        ServiceDirectory services = reports.services();
        List<Announcement> open = announcements.all().stream()
                .filter(one -> isWanted.test(ServiceKey.parse(one.domain())))
                .collect(Collectors.toCollection(ArrayList::new));
        List<Deploy> deploys = new ArrayList<>();
        services.all().stream()
                .filter(isWanted)
                .flatMap(key ->
                        new RolloutFinder(reports).in(key, fromMillis - SAME_MILLIS, toMillis + SAME_MILLIS).stream())
                .forEach(rollout -> {
                    List<Announcement> same = open.stream()
                            .filter(one -> one.domain().equals(rollout.service().toString())
                                    && one.version().equals(rollout.version())
                                    && one.time() >= rollout.millis() - SAME_MILLIS
                                    && one.time() <= rollout.millis() + LATE_MILLIS)
                            .toList();
                    open.removeAll(same);
                    deploys.add(new Deploy(
                            rollout.service(),
                            nameOf(services, rollout.service()),
                            rollout.millis(),
                            rollout.version(),
                            rollout.previousVersion(),
                            true,
                            same.isEmpty() ? "" : same.get(0).description(),
                            same.isEmpty() ? "" : same.get(0).author()));
                });
        open.forEach(one -> deploys.add(deployOf(services, one)));
        return deploys.stream()
                .filter(deploy -> deploy.time() >= fromMillis && deploy.time() < toMillis)
                .sorted(Comparator.comparingLong(deploy -> -deploy.time()));
    }

    private static Deploy deployOf(ServiceDirectory services, Announcement announced) {
        ServiceKey key = ServiceKey.parse(announced.domain());
        return new Deploy(
                key,
                nameOf(services, key),
                announced.time(),
                announced.version(),
                "",
                false,
                announced.description(),
                announced.author());
    }

    private static String nameOf(ServiceDirectory services, ServiceKey key) {
        return services.nameIn(key.environment(), key);
    }

    private Deploy announce(ApiRequest request, NewDeploy body) {
        String version = body.version().orElse("").strip();
        String description = body.description().orElse("").strip();
        FieldChecks.requiredText("domain", body.domain());
        FieldChecks.notTooLong("version", version);
        FieldChecks.notTooLong("description", description);
        if (version.isEmpty() && description.isEmpty()) {
            throw new BadFieldException("description", "give a version, or say what changed.");
        }
        long time = body.time().orElse(clock.millis());
        if (time > clock.millis() + SAME_MILLIS || time < clock.millis() - SOUGHT_MILLIS) {
            throw new BadFieldException("time", "epoch milliseconds, from seven days ago to an hour ahead.");
        }
        ServiceDirectory services = reports.services();
        ServiceKey key =
                services.choose(new ServiceSelector(body.domain().strip(), body.environment(), body.namespace()));
        Announcement announcement = new Announcement(
                key.toString(), time, version, description, request.caller().name());
        announcements.add(announcement);
        request.audit("deploy.announce", key.toString(), version);
        return deployOf(services, announcement);
    }

    private DeployVerdict judge(QueryParameters parameters) {
        ServiceScope scope = reports.scopeOf(parameters.takeService());
        Optional<String> version = parameters.take(VERSION).map(String::strip);
        long now = clock.millis();
        long until = parameters.takeTime(TIME.name()).orElse(now);
        parameters.refuseOthers();
        Deploy deploy = deploys(scope.key()::equals, until - SOUGHT_MILLIS, until + 1)
                .filter(one -> version.map(one.version()::equals).orElse(true))
                .findFirst()
                .or(() -> version.map(awaited ->
                        deployOf(reports.services(), new Announcement(scope.reportDomain(), until, awaited, "", ""))))
                .orElseThrow(() -> new ProblemException(
                        404,
                        "unknown",
                        "No deploy of " + scope.key().describe() + " was noticed or announced in those seven days."));
        return new DeployVerdict(
                scope, deploy, new RolloutJudge(reports).judge(deploy.rollout(), now - ARRIVAL_MILLIS));
    }
}

package io.catamount.server.internal.dashboards;

import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.FieldChecks;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.internal.access.ForbiddenException;
import io.catamount.server.internal.plugins.PluginJar;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiJson;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RevisionCheck;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code /api/v1/dashboards}. */
public final class DashboardApi implements Api {
    private static final Param NAME = Param.text("name", "Only the one of this name.");
    private static final Param NEW = Param.choice("new", "Refuses with 409 to replace one.", "true");

    private record DashboardList(
            List<Dashboard> dashboards,
            @Doc("By name.") Map<String, String> revisions,

            @Doc("The pages whose panels can have the service *.")
            List<String> pagesAcrossServices) {}

    private record SavedDashboard(Dashboard dashboard, String revision) {}

    public final DashboardRepository repository;
    public final DashboardChecker checker;
    private final ServiceReports reports;

    public DashboardApi(PortableStore documents, ServiceReports reports, List<PluginJar> jars)
            throws NewerFormatException {
        this.reports = reports;
        repository = new DashboardRepository(documents);
        checker = new DashboardChecker(Stream.concat(
                        PinnablePage.BUILT_IN.stream(),
                        jars.stream()
                                .flatMap(jar -> jar.analyzers().stream())
                                .map(report -> PinnablePage.ofPlugin(report, reports)))
                .toList());
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/api/v1/dashboards", Access.VIEWER, "dashboards", "The dashboards")
                .params(NAME)
                .returns("By name.")
                .answer(DashboardList.class, this::list);
        // On the leader, changes come one at a time, also with those of a file.
        RouteRegistry changes = routes.leaderOnly();
        changes.put("/api/v1/dashboards/:name", Access.EDITOR, "saveDashboard", "Adds or replaces a dashboard")
                .params(RevisionCheck.REVISION, NEW)
                .answer(Dashboard.class, SavedDashboard.class, this::save);
        changes.delete("/api/v1/dashboards/:name", Access.EDITOR, "removeDashboard", "Removes a dashboard")
                .params(RevisionCheck.REVISION)
                .run(this::remove);
    }

    private DashboardList list(ApiRequest request) {
        QueryParameters parameters = request.parameters();
        Optional<String> name = parameters.take(NAME);
        parameters.refuseOthers();
        DashboardRights rights = DashboardRights.of(request);
        List<ServiceKey> own = reports.services().all();
        List<Dashboard> shown = (name.isPresent() ? repository.named(name.get()).stream() : repository.all().stream())
                .filter(one -> rights.sees(one, own))
                .toList();
        return new DashboardList(
                shown,
                shown.stream().collect(Collectors.toMap(Dashboard::name, DashboardApi::revisionOf)),
                checker.pagesAcrossServices());
    }

    private static String revisionOf(Dashboard dashboard) {
        return RevisionCheck.of(DocumentCollection.JSON.valueToTree(dashboard));
    }

    private SavedDashboard save(ApiRequest request, Dashboard given) {
        QueryParameters parameters = request.parameters();
        boolean mustBeNew = parameters.takeChoice(NEW).isPresent();
        parameters.take(RevisionCheck.REVISION);
        parameters.refuseOthers();
        FieldChecks.require(
                given.name().equals(request.pathParam("name")),
                "name",
                "the one in the path. Links have it, so it cannot change.");
        Dashboard dashboard = DashboardRights.of(request).claim(given);
        checker.check("", dashboard, request.teams());
        if (mustBeNew && repository.named(dashboard.name()).isPresent()) {
            throw ProblemException.taken("There is a dashboard named \"" + dashboard.name() + "\" already.");
        }
        FieldChecks.require(
                toChange(request).isPresent() || repository.all().size() < DashboardChecker.MAX_DASHBOARDS,
                "name",
                "there are " + DashboardChecker.MAX_DASHBOARDS + " dashboards already.");
        repository.save(dashboard);
        request.audit("dashboard.save", dashboard.name(), ApiJson.text(dashboard));
        return new SavedDashboard(dashboard, revisionOf(dashboard));
    }

    private void remove(ApiRequest request) {
        QueryParameters parameters = request.parameters();
        parameters.take(RevisionCheck.REVISION);
        parameters.refuseOthers();
        Dashboard dashboard =
                toChange(request).orElseThrow(() -> new ProblemException(404, "There is no such dashboard."));
        repository.remove(dashboard.name());
        request.audit("dashboard.remove", dashboard.name(), "");
    }

    /** The one that the path names. Throws if it is somebody else's, or has changed since the caller saw it. */
    private Optional<Dashboard> toChange(ApiRequest request) {
        String name = request.pathParam("name");
        Optional<Dashboard> known = repository.named(name);
        if (!known.map(DashboardRights.of(request)::owns).orElse(true)) {
            throw new ForbiddenException("The dashboard \"" + name + "\" is not your team's. Save a copy of it.");
        }
        RevisionCheck.check(request, known.map(DashboardApi::revisionOf).orElse(null));
        return known;
    }
}

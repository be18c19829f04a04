package io.catamount.server.internal.accounts;

import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.FieldChecks;
import io.catamount.consumer.internal.access.Restriction;
import io.catamount.consumer.internal.access.Team;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiJson;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.RevisionCheck;
import io.catamount.server.internal.web.Role;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** {@code /api/v1/teams}. */
record TeamApi(TeamRepository teams, UserRepository users) implements Api {
    record TeamList(List<Team> teams, @Doc("By name.") Map<String, String> revisions) {}

    private static final Param NEW = Param.choice("new", "Refuses with 409 to replace one.", "true");

    @Override
    public void mount(RouteRegistry routes) {
        routes.get(
                        "/api/v1/teams",
                        Access.VIEWER,
                        "teams",
                        "The teams, or for somebody who is held to services their own")
                .returns("By name.")
                .answer(TeamList.class, this::list);
        routes.put("/api/v1/teams/:name", Access.ADMIN, "saveTeam", "Adds or replaces a team")
                .params(RevisionCheck.REVISION, NEW)
                .run(Team.class, this::save);
        routes.delete("/api/v1/teams/:name", Access.ADMIN, "removeTeam", "Removes a team")
                .describe("Its members and its senders lose its services. Its rules stay.")
                .params(RevisionCheck.REVISION)
                .run(this::remove);
    }

    private TeamList list(ApiRequest request) {
        boolean seesAll = request.visibility().isAll();
        List<Team> shown = teams.current().all().stream()
                .filter(team ->
                        seesAll || request.caller().restriction().teamNames().contains(team.name()))
                .toList();
        return new TeamList(shown, shown.stream().collect(Collectors.toMap(Team::name, TeamApi::revisionOf)));
    }

    private static String revisionOf(Team team) {
        return RevisionCheck.of(DocumentCollection.JSON.valueToTree(team));
    }

    private Optional<Team> unchanged(ApiRequest request) {
        Optional<Team> known = teams.current().named(request.pathParam("name"));
        RevisionCheck.check(request, known.map(TeamApi::revisionOf).orElse(null));
        return known;
    }

    private void save(ApiRequest request, Team team) {
        FieldChecks.require(
                team.name().equals(request.pathParam("name")),
                "name",
                "the one in the path. Users and senders know a team by it, so it cannot change.");
        if (unchanged(request).isPresent()
                && request.parameters().takeChoice(NEW).isPresent()) {
            throw ProblemException.taken("There is already a team \"" + team.name() + "\".");
        }
        teams.save(team);
        // Those who came through a provider before the first team must sign in again, to be held to theirs.
        users.all().stream()
                .filter(user -> !user.isLocal()
                        && user.role() != Role.ADMIN
                        && user.heldTo().equals(Restriction.NONE))
                .forEach(user -> users.remove(user.name()));
        request.audit("team.save", team.name(), ApiJson.text(team));
    }

    private void remove(ApiRequest request) {
        Team team = unchanged(request).orElseThrow(() -> new ProblemException(404, "There is no such team."));
        teams.remove(team.name());
        request.audit("team.remove", team.name(), "");
    }
}

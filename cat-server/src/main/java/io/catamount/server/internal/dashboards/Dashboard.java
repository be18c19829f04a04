package io.catamount.server.internal.dashboards;

import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.PastedText;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A titled list of panels, and the defaults of the variables that they share. It is stored. */
public record Dashboard(
        @Doc("What its link has.") String name,
        String title,
        @Doc("Its members see and change it.") Optional<String> team,
        @Doc("The variable's default.") Optional<String> service,
        @Doc("The variable's default.") Optional<String> environment,
        @Doc("The default time range, such as 3h.") Optional<String> range,
        List<DashboardPanel> panels) {
    public Dashboard {
        name = PastedText.strip(name);
        title = PastedText.strip(title);
        team = team.map(PastedText::strip);
        environment = environment.map(PastedText::strip);
        range = range.map(PastedText::strip);
        panels = List.copyOf(panels);
    }

    public Dashboard withTeam(Optional<String> owner) {
        return new Dashboard(name, title, owner, service, environment, range, panels);
    }

    /** The default service, and those that its panels name. */
    Stream<String> namedServices() {
        return Stream.concat(service.stream(), panels.stream().flatMap(DashboardPanel::namedServices))
                .distinct();
    }
}

package io.catamount.server.internal.rules;

import java.util.List;
import java.util.stream.Stream;

/** All that people define about alerts, but for senders and silences. Immutable. */
public record Definitions(List<Rule> rules, List<Slo> slos, List<Route> routes) {
    public Definitions {
        rules = List.copyOf(rules);
        slos = List.copyOf(slos);
        routes = List.copyOf(routes);
    }

    /** The rules to evaluate, the SLOs' among them. */
    public List<Rule> inForce() {
        return Stream.concat(
                        rules.stream().filter(Rule::isEnabled), slos.stream().map(Slo::asRule))
                .toList();
    }
}

package io.catamount.consumer.internal.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.internal.input.CommaSeparated;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.PastedText;
import io.catamount.common.message.ServiceKey;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Some services, and who looks after them. It is stored. */
public record Team(
        String name,

        @CommaSeparated @Doc("Patterns of services' names, or of namespace/name.")
        List<String> domains,

        @CommaSeparated @Doc("Patterns too. By default all.")
        Optional<List<String>> environments,

        @CommaSeparated @Doc("The provider's groups whose members are in it.")
        Optional<List<String>> groups,

        @Doc("A link for its alerts, in which {service} stands for the service's name.")
        Optional<String> runbook,

        @Doc("By service, the links that differ from that.") Optional<Map<String, String>> runbooks) {

    public Team {
        name = PastedText.strip(name);
        domains = PastedText.stripAll(domains);
        environments = environments.map(PastedText::stripAll).filter(given -> !given.isEmpty());
        groups = groups.map(PastedText::stripAll).filter(given -> !given.isEmpty());
        runbook = runbook.map(PastedText::strip).filter(given -> !given.isEmpty());
    }

    public Visibility visibility() {
        return Visibility.of(domains, environments.orElse(List.of()));
    }

    public Optional<String> runbookOf(ServiceKey service) {
        return runbooks.map(links -> links.get(service.name()))
                .or(() -> runbook)
                .map(link -> link.replace(
                        "{service}", URLEncoder.encode(service.name(), UTF_8).replace("+", "%20")));
    }
}

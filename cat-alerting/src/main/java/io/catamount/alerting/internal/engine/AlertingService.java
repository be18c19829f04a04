package io.catamount.alerting.internal.engine;

import io.catamount.alerting.internal.incident.AlertExplainer;
import io.catamount.alerting.internal.incident.Incident;
import io.catamount.alerting.internal.incident.IncidentArchive;
import io.catamount.alerting.internal.notification.AlertNotifier;
import io.catamount.alerting.internal.notification.SilenceRepository;
import io.catamount.alerting.internal.rule.RuleRepository;
import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.analyzers.internal.diagnosis.Diagnoser;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.consumer.store.Store;
import io.catamount.store.internal.document.DocumentCollection;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Alerting over one store, with its parts joined. Only one may run on a store at a time. */
public final class AlertingService {
    private static final int FORMAT = 1;

    public final SenderRegistry senders;
    public final RuleRepository rules;
    public final SilenceRepository silences;
    public final IncidentArchive archive;
    public final AlertNotifier notifier;
    public final AlertEngine engine;

    /**
     * @param serverFigures asked once a minute, for the rules whose source is {@code server}
     * @param consoleUrl where alerts link to. It ends in a slash
     * @param firstMillis the time from which a first start evaluates
     */
    public AlertingService(
            Store store,
            SenderRegistry senders,
            ServiceReports reports,
            Diagnoser diagnoser,
            Supplier<Teams> teams,
            Supplier<Map<String, Double>> serverFigures,
            String consoleUrl,
            long firstMillis,
            Clock clock)
            throws IOException {
        DocumentCollection.claimFormat(store, "alerts", FORMAT);
        this.senders = senders;
        rules = new RuleRepository(store, RuleRepository.defaults());
        silences = new SilenceRepository(store, clock);
        archive = new IncidentArchive(store);
        notifier = new AlertNotifier(rules, silences, senders, teams, clock);
        AlertExplainer explainer = new AlertExplainer(reports, diagnoser, teams, consoleUrl, clock);
        engine = new AlertEngine(
                store,
                new AlertEngine.Parts(reports, rules, silences, archive, notifier, explainer, serverFigures, clock),
                firstMillis);
    }

    /** An incident that fires, or has ended and is still kept. */
    public Optional<Incident> find(String id) {
        return engine.snapshot().firing().stream()
                .filter(incident -> incident.alert().id().equals(id))
                .findFirst()
                .or(() -> archive.find(id));
    }
}

package io.catamount.server.internal.alerting;

import io.catamount.alerting.internal.engine.AlertEngine;
import io.catamount.alerting.internal.incident.AlertExplainer;
import io.catamount.alerting.internal.incident.IncidentArchive;
import io.catamount.alerting.internal.notification.DispatchingQueue;
import io.catamount.alerting.internal.notification.NotificationQueue;
import io.catamount.alerting.internal.notification.SilenceRepository;
import io.catamount.alerting.internal.rule.RuleRepository;
import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Store;
import io.catamount.server.internal.flowcontrol.LimitRepository;
import io.catamount.server.internal.operations.ServerState;
import io.catamount.server.internal.web.Api;
import io.catamount.store.internal.document.DocumentCollection;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/** The part of the {@link Wiring} that judges rules. */
public final class AlertingFeature {
    private static final int FORMAT = 1;

    /** The demo's rules go back over the last of its history, so that it has a past incident to show. */
    private static final Duration DEMO_HISTORY = Duration.ofHours(3);

    public final Api alertApi;
    public final Api ruleApi;
    public final Api fileApi;

    public final RuleRepository rulebook;
    public final SilenceRepository silences;
    private final AlertEngine alerting;
    private final DefinitionFileApplier files;
    private final Supplier<ServerState> state;
    private final boolean demo;
    private final SenderRegistry senders;
    private ServerState last;

    public AlertingFeature(
            Store store,
            Reports reports,
            RetentionWatermarks horizons,
            SenderRegistry senders,
            LimitRepository limits,
            Supplier<ServerState> state,
            String consoleUrl,
            boolean demo,
            Clock clock)
            throws IOException {
        DocumentCollection.claimFormat(store, "alerts", FORMAT);
        this.state = state;
        this.demo = demo;
        this.senders = senders;
        NotificationQueue outbox = new DispatchingQueue(senders);
        last = state.get();
        rulebook = new RuleRepository(store, RuleRepository.defaults());
        silences = new SilenceRepository(store, clock);
        IncidentArchive archive = new IncidentArchive(store);
        alerting = new AlertEngine(
                store,
                new AlertEngine.Parts(
                        reports,
                        rulebook,
                        silences,
                        archive,
                        outbox,
                        new AlertExplainer(reports, consoleUrl, clock),
                        this::figures,
                        clock),
                clock.millis() - (demo ? DEMO_HISTORY.toMillis() : 0));
        alertApi = new AlertApi(alerting, archive, silences, clock);
        ruleApi = new RuleApi(rulebook, alerting, outbox, reports, horizons, clock);
        files = new DefinitionFileApplier(store, alerting, senders, limits);
        fileApi = new DefinitionFileApi(rulebook, senders, limits, files);
    }

    public void tick() {
        files.finish();
        // The demo saves its rules once its history is in.
        if (!demo || rulebook.isSaved()) {
            alerting.tick();
        }
    }

    /** Counts are of the time since the last call. */
    private Map<String, Double> figures() {
        ServerState before = last;
        ServerState now = state.get();
        last = now;
        return Map.of(
                "lagTrees",
                (double) now.engine().trees().pending(),
                "refusedTrees",
                (double) (now.engine().trees().refused()
                        - before.engine().trees().refused()),
                "failedWrites",
                (double) (now.disk().failedWrites() - before.disk().failedWrites()),
                "diskShare",
                (double) (now.disk().logBytes() + now.disk().storeBytes())
                        / (double) now.disk().capBytes(),
                "diskFreeMb",
                (double) (now.disk().freeBytes() >> 20),
                "failingSenders",
                (double) senders.failing().size(),
                "problems",
                (double) now.problems().size());
    }
}

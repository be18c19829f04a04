package io.catamount.server.internal.alerting;

import io.catamount.alerting.internal.engine.AlertingService;
import io.catamount.alerting.internal.rule.AlertDefinitions;
import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.internal.dashboards.DashboardRepository;
import io.catamount.server.internal.flowcontrol.LimitDefinition;
import io.catamount.server.internal.flowcontrol.LimitRepository;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies a file of definitions whole or not at all. Its changes span several documents, and a store writes one at a
 * time. So they are first stored as one plan, which is carried out again until it has been finished. Until then a
 * {@link PendingFileGuard} refuses other edits. Safe for any thread.
 */
final class DefinitionFileApplier {
    static final String COLLECTION = "alert-file";

    private static final Logger LOG = LoggerFactory.getLogger(DefinitionFileApplier.class);
    private static final String KEY = "all";

    private final DocumentCollection<Plan> stored;
    private final AlertingService alerting;
    private final LimitRepository limits;
    private final DashboardRepository dashboards;
    private boolean mayBeUnfinished = true;

    /** Changes that have been checked, with the senders sealed. Making them a second time changes nothing more. */
    record Plan(
            AlertDefinitions definitions,
            Map<String, String> renamed,
            List<SenderConfig> savedSenders,
            List<String> removedSenders,
            Map<String, List<LimitDefinition>> limits,
            DashboardRepository.Changes dashboards,
            String author) {}

    DefinitionFileApplier(
            Store store, AlertingService alerting, LimitRepository limits, DashboardRepository dashboards) {
        this.stored = new DocumentCollection<>(store, COLLECTION, Plan.class);
        this.alerting = alerting;
        this.limits = limits;
        this.dashboards = dashboards;
    }

    /** Returns null, or what keeps the stored plan from being finished for now. Throws if it cannot be stored. */
    synchronized @Nullable StoreException apply(Plan plan) {
        // Before the write, which may succeed though it throws.
        mayBeUnfinished = true;
        stored.put(KEY, plan);
        return finish();
    }

    /** Carries out any stored plan. Returns null, or the failure after which it must be called again. */
    synchronized @Nullable StoreException finish() {
        try {
            if (mayBeUnfinished) {
                // The engine goes on to evaluate everybody's rules.
                Visibility.ALL.run(() -> stored.all().forEach(this::carryOut));
                mayBeUnfinished = false;
            }
            return null;
        } catch (StoreException e) {
            return e;
        }
    }

    private void carryOut(Plan plan) {
        // New senders come before the routes to them, and old ones go after, so that no alert finds none.
        for (SenderConfig sender : plan.savedSenders()) {
            try {
                alerting.senders.save(sender.opened(alerting.senders.keys));
            } catch (IllegalArgumentException e) {
                // Its plug-in has gone in a restart since the check, and the rest must not wait for ever.
                LOG.error("The sender {} of an applied file cannot be made: {}", sender.name(), e.getMessage());
            }
        }
        alerting.engine.redefine(plan.definitions(), plan.renamed());
        plan.limits().forEach((domain, rules) -> limits.save(domain, rules, plan.author(), "Applied from a file"));
        dashboards.apply(plan.dashboards());
        plan.removedSenders().forEach(alerting.senders::remove);
        stored.delete(KEY);
    }
}

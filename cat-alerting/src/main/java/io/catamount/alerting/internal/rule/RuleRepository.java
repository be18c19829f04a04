package io.catamount.alerting.internal.rule;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.store.Store;
import io.catamount.store.internal.document.DocumentCollection;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** The definitions in force. They are stored as one document, so a change is whole or not at all. Safe for any thread. */
public final class RuleRepository {
    private static final String KEY = "all";

    private final DocumentCollection<AlertDefinitions> stored;
    private volatile AlertDefinitions current;
    private volatile boolean saved;

    /** The defaults apply until something is saved. */
    public RuleRepository(Store store, AlertDefinitions defaults) {
        stored = new DocumentCollection<>(store, "alert-definitions", AlertDefinitions.class);
        Optional<AlertDefinitions> found = stored.all().stream().findFirst();
        saved = found.isPresent();
        current = found.orElse(defaults);
    }

    public static AlertDefinitions defaults() throws IOException {
        try (InputStream json = requireNonNull(RuleRepository.class.getResourceAsStream("/default-alerts.json"))) {
            return DocumentCollection.JSON.readValue(json, AlertDefinitions.class);
        }
    }

    public AlertDefinitions current() {
        return current;
    }

    public boolean isSaved() {
        return saved;
    }

    /** Throws a {@code BadFieldException} and changes nothing if a definition is invalid. */
    public synchronized void save(AlertDefinitions definitions) {
        RuleChecker.check(definitions, current);
        stored.put(KEY, definitions);
        current = definitions;
        saved = true;
    }
}

package io.catamount.server.internal.flowcontrol;

import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.FieldChecks;
import io.catamount.common.internal.limits.LimitCheck;
import io.catamount.common.time.Clock;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.store.Store;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Every domain's rules of flow control, and their earlier versions. Safe for any thread. */
public final class LimitRepository {
    public static final String COLLECTION = "limits";
    private static final int FORMAT = 1;
    private static final int VERSIONS_KEPT = 50;
    private static final int MAX_DOMAINS = 10_000;
    private static final int MAX_DOMAIN_CHARS = 1_024;
    private static final int MAX_BYTES = 1 << 20;

    private final Store store;
    private final Clock clock;
    private final DocumentCollection<Version> stored;
    private final Map<String, Version> current = new ConcurrentHashMap<>();
    private volatile Consumer<String> listener = domain -> {};

    /** A domain that never had rules is at version 0. */
    @Doc(name = "LimitVersion")
    public record Version(
            String domain,
            long version,
            @Doc(Doc.TIME) long time,
            String author,
            String note,
            List<LimitDefinition> rules) {
        Version withRules(List<LimitDefinition> others) {
            return new Version(domain, version, time, author, note, others);
        }
    }

    LimitRepository(Store store, Clock clock) throws NewerFormatException {
        DocumentCollection.claimFormat(store, COLLECTION + "-format", FORMAT);
        this.store = store;
        this.clock = clock;
        stored = new DocumentCollection<>(store, COLLECTION, Version.class);
        reload();
    }

    /** Takes in what other servers of a cluster have changed. */
    public synchronized void reload() {
        for (Version version : stored.all()) {
            if (!version.equals(current.put(version.domain, version))) {
                listener.accept(version.domain);
            }
        }
    }

    /** The listener is given the domain of each change, once that is stored. */
    void onChange(Consumer<String> action) {
        listener = action;
    }

    public Version of(String domain) {
        Version found = current.get(domain);
        return found != null ? found : new Version(domain, 0, 0, "", "", List.of());
    }

    /** The domains that have rules, sorted. */
    public Map<String, List<LimitDefinition>> all() {
        Map<String, List<LimitDefinition>> all = new TreeMap<>();
        current.values().stream()
                .filter(version -> !version.rules.isEmpty())
                .forEach(version -> all.put(version.domain, version.rules));
        return all;
    }

    /** Newest first, without a version that a crash left stored but never in force. */
    List<Version> history(String domain) {
        long newest = of(domain).version;
        return versionsOf(domain).all().stream()
                .filter(version -> version.version <= newest)
                .sorted(Comparator.comparingLong(Version::version).reversed())
                .toList();
    }

    private DocumentCollection<Version> versionsOf(String domain) {
        return new DocumentCollection<>(store, "limit-versions-" + domain, Version.class);
    }

    /** Throws a {@link BadFieldException} whose path begins with the given one. */
    public void check(String path, String domain, List<LimitDefinition> rules) {
        if (domain.isEmpty() || domain.length() > MAX_DOMAIN_CHARS || domain.contains("*")) {
            throw new BadFieldException(
                    path,
                    "limits are for one domain, whose name has 1 to " + MAX_DOMAIN_CHARS + " characters and no *.");
        }
        if (rules.size() > LimitCheck.MAX_RULES
                || rules.stream()
                                .mapToLong(rule -> rule.toRule().getSerializedSize())
                                .sum()
                        > MAX_BYTES) {
            throw new BadFieldException(path, "at most " + LimitCheck.MAX_RULES + " rules, of 1 MB together.");
        }
        if (current.size() >= MAX_DOMAINS && !current.containsKey(domain)) {
            throw new BadFieldException(path, "at most " + MAX_DOMAINS + " domains can have limits.");
        }
        for (int i = 0; i < rules.size(); i++) {
            rules.get(i).check(path + "[" + i + "]");
        }
        FieldChecks.distinctNames(
                path, rules.stream().map(LimitDefinition::name).toList());
    }

    /** Makes these the domain's rules, as a new version unless they are so already. They must have been checked. */
    public synchronized Version save(String domain, List<LimitDefinition> rules, String author, String note) {
        Version old = of(domain);
        if (old.rules.equals(rules)) {
            return old;
        }
        Version next = new Version(domain, old.version + 1, clock.millis(), author, note, List.copyOf(rules));
        versionsOf(domain).put(Long.toString(next.version % VERSIONS_KEPT), next);
        stored.put(domain, next);
        current.put(domain, next);
        listener.accept(domain);
        return next;
    }
}

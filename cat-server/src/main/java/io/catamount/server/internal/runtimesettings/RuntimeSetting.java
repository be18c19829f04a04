package io.catamount.server.internal.runtimesettings;

import static io.catamount.store.internal.document.VersionedJson.JSON;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;
import io.catamount.store.internal.document.VersionedJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A group of settings that can be changed while the server runs. A saved value overrides the configured one. Safe for
 * any thread.
 *
 * <p>The latest changes are kept with their times, so that a tree is judged by the value at its receipt however late it
 * is counted, and a replay gives the same answer.
 *
 * @param <V> the value as the API and the store have it
 * @param <T> the same, checked and ready for use
 */
public final class RuntimeSetting<V extends Record, T> {
    public static final String COLLECTION = "settings";
    private static final int FORMAT = 1;
    private static final int CHANGES_KEPT = 20;

    private final String name;
    private final Class<V> type;
    private final V configured;
    private final T configuredChecked;
    private final Function<V, T> check;
    private final Clock clock;
    private @Nullable Store store;

    /** The oldest first, and never empty. */
    private volatile List<Version<V, T>> versions;

    /** While it is not saved, the configured value applies. */
    public record Version<V, T>(long revision, long fromMillis, boolean saved, V value, T checked) {}

    private record Stored(int format, List<Change> changes) {}

    /** A null value goes back to the configured one. */
    private record Change(long revision, long from, JsonNode value) {}

    /** The check throws a {@link BadFieldException} that says what is wrong. */
    RuntimeSetting(String name, Class<V> type, V configured, T checked, Function<V, T> check, Clock clock) {
        this.name = name;
        this.type = type;
        this.configured = configured;
        this.configuredChecked = checked;
        this.check = check;
        this.clock = clock;
        versions = List.of(new Version<>(0, 0, false, configured, checked));
    }

    synchronized void useStore(Store from) {
        store = from;
    }

    /** Loads the saved changes, and returns whether there is a newer one. */
    synchronized boolean reload() throws IOException {
        String text = requireNonNull(store).list(COLLECTION).get(name);
        if (text == null) {
            return false;
        }
        Stored stored = VersionedJson.read(text, Stored.class, FORMAT, "the saved " + name + " settings");
        List<Version<V, T>> restored = new ArrayList<>();
        for (Change change : stored.changes()) {
            try {
                restored.add(version(change.revision(), change.from(), JSON.treeToValue(change.value(), type)));
            } catch (BadFieldException e) {
                throw new IOException("the saved " + name + " settings are wrong: " + e.getMessage(), e);
            }
        }
        long before = latest().revision();
        versions = List.copyOf(restored);
        return latest().revision() != before;
    }

    String name() {
        return name;
    }

    Class<V> type() {
        return type;
    }

    public Version<V, T> latest() {
        List<Version<V, T>> all = versions;
        return all.get(all.size() - 1);
    }

    public T at(long millis) {
        List<Version<V, T>> all = versions;
        int index = all.size() - 1;
        // A change that a wrong clock has dated in the future is in force all the same.
        while (index > 0
                && all.get(index).fromMillis() > millis
                && all.get(index).fromMillis() <= clock.millis()) {
            index--;
        }
        return all.get(index).checked();
    }

    /**
     * Saves a value, or with null goes back to the configured one.
     *
     * @throws BadFieldException if the value is wrong
     */
    synchronized void change(@Nullable V value) {
        List<Version<V, T>> kept =
                new ArrayList<>(versions.subList(Math.max(0, versions.size() - CHANGES_KEPT), versions.size()));
        kept.add(version(latest().revision() + 1, clock.millis(), value));
        List<Change> changes = kept.stream()
                .map(one -> new Change(
                        one.revision(),
                        one.fromMillis(),
                        one.saved() ? JSON.valueToTree(one.value()) : JSON.nullNode()))
                .toList();
        requireNonNull(store).put(COLLECTION, name, VersionedJson.write(new Stored(FORMAT, changes)));
        versions = List.copyOf(kept);
    }

    private Version<V, T> version(long revision, long fromMillis, @Nullable V saved) {
        return saved == null
                ? new Version<>(revision, fromMillis, false, configured, configuredChecked)
                : new Version<>(revision, fromMillis, true, saved, check.apply(saved));
    }
}

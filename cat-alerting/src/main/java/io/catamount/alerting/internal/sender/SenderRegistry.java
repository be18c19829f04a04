package io.catamount.alerting.internal.sender;

import io.catamount.alerting.internal.AlertIds;
import io.catamount.alerting.internal.incident.AlertBuilder;
import io.catamount.alerting.internal.sender.types.BadSettingException;
import io.catamount.alerting.internal.sender.types.NamedSender;
import io.catamount.alerting.internal.sender.types.SenderTypes;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.BacklogState;
import io.catamount.server.dispatch.Delivery;
import io.catamount.server.dispatch.DeliveryPolicy;
import io.catamount.server.dispatch.DispatcherException;
import io.catamount.server.dispatch.DurableSender;
import io.catamount.server.dispatch.Sender;
import io.catamount.server.dispatch.SenderException;
import io.catamount.server.dispatch.SimpleDispatcher;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The configured senders of notifications, each behind its own backlog. Safe for any thread. */
public final class SenderRegistry implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SenderRegistry.class);
    private static final String COLLECTION = "senders";
    private static final String REVISIONS = "sender-revisions";
    public static final int MAX_SENDERS = 200;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}._-]{0,63}");

    /** @param missingKey if it is not null, the secrets are still sealed, and it says why */
    private record RunningSender(
            StoredSender stored,
            SenderRevision revision,
            DurableSender<Notification> sender,
            @Nullable String missingKey) {
        BacklogState state() {
            BacklogState state = sender.state();
            return missingKey == null
                    ? state
                    : new BacklogState(state.waiting(), state.delivered(), state.failed(), state.dropped(), missingKey);
        }
    }

    public final SecretKeys keys;
    private final Store store;
    private final ConsoleUrl consoleUrl;
    private final Clock clock;
    private final Duration httpTimeout;
    private final HeldAlerts held = new HeldAlerts();
    private final SenderTypes types;

    /** Held through a whole change, which may run a plug-in's code or erase a long backlog. */
    private final Object changes = new Object();

    /** Guarded by this object's monitor, so that an offer never meets a sender halfway through its replacement. */
    private final Map<String, RunningSender> running = new TreeMap<>();

    private boolean closed;

    /** Starts delivering whatever an earlier run left. */
    public SenderRegistry(
            Store store, List<SenderType> pluginTypes, ConsoleUrl consoleUrl, SecretKeys keys, Clock clock)
            throws IOException {
        this(store, pluginTypes, consoleUrl, keys, Duration.ofSeconds(10), clock);
    }

    SenderRegistry(
            Store store,
            List<SenderType> pluginTypes,
            ConsoleUrl consoleUrl,
            SecretKeys keys,
            Duration httpTimeout,
            Clock clock)
            throws IOException {
        this.keys = keys;
        this.store = store;
        this.consoleUrl = consoleUrl;
        this.clock = clock;
        this.httpTimeout = httpTimeout;
        types = new SenderTypes(pluginTypes, clock);
        Map<String, String> revisions = store.list(REVISIONS);
        for (Map.Entry<String, String> document : store.list(COLLECTION).entrySet()) {
            StoredSender stored = StoredSender.parse(document.getKey(), document.getValue());
            running.put(
                    stored.name(), restore(stored, SenderRevision.parse(revisions.getOrDefault(stored.name(), ""))));
        }
        running.values().forEach(each -> each.sender().start());
    }

    /** A sender whose plug-in or key is gone keeps its backlog and its stored secrets, for when that is back. */
    private RunningSender restore(StoredSender sealed, SenderRevision revision) throws IOException {
        StoredSender stored = null;
        try {
            stored = sealed.withSecrets(keys.open(sealed.secrets(), sealed.name()));
            if (!keys.areUnderTheFirstKey(sealed.secrets(), sealed.name())) {
                reseal(stored);
            }
            return open(stored, revision, new RedactedSender(types.named(stored.type()), stored));
        } catch (IllegalArgumentException e) {
            String why = String.valueOf(e.getMessage());
            LOG.error("The sender {} cannot be made: {}", sealed.name(), why);
            RunningSender failing = open(
                    stored == null ? sealed : stored,
                    revision,
                    NamedSender.failing(sealed.name(), () -> SenderException.temporary(why)));
            return stored == null ? new RunningSender(sealed, revision, failing.sender(), why) : failing;
        }
    }

    private void reseal(StoredSender stored) {
        try {
            store.put(COLLECTION, stored.name(), stored.toJson(keys));
            LOG.info("The secrets of the sender {} are now encrypted under the first key", stored.name());
        } catch (StoreException e) {
            // A server must start on a full disk.
            LOG.warn(
                    "The secrets of the sender {} will be encrypted anew at the next start: {}",
                    stored.name(),
                    e.getMessage());
        }
    }

    private RunningSender open(StoredSender stored, SenderRevision revision, Sender<Notification> receiver)
            throws IOException {
        DeliveryPolicy policy = types.policyOf(stored.type(), httpTimeout);
        return new RunningSender(
                stored, revision, new DurableSender<>(receiver, new NotificationCodec(), policy, store, clock), null);
    }

    /**
     * Returns once the notification is durable in each of these senders' backlogs. Offering it again changes nothing.
     *
     * @throws DispatcherException for those that did not take it. The cause is a permanent {@link SenderException} if
     *     there is no such sender, and a temporary one if the store failed
     */
    public synchronized void offer(Notification notification, Set<String> senderNames) throws DispatcherException {
        if (!senderNames.isEmpty()) {
            new SimpleDispatcher<>(
                            "alerts",
                            senderNames.stream().sorted().map(this::named).toList())
                    .dispatch(relinked(notification));
        }
    }

    private Sender<Notification> named(String name) {
        RunningSender found = running.get(name);
        return found != null
                ? found.sender()
                : NamedSender.failing(name, () -> SenderException.permanent("There is no such sender."));
    }

    /** Reminds an Alertmanager of these alerts, after all that has been offered so far. Other senders ignore it. */
    public synchronized void stillFiring(String senderName, List<Alert> alerts) {
        RunningSender found = running.get(senderName);
        if (found == null || !types.holdsAlerts(found.stored().type())) {
            return;
        }
        held.set(senderName, alerts);
        if (!alerts.isEmpty()) {
            found.sender()
                    .remind(new Notification(
                            "still-firing", clock.millis(), "Still firing", consoleUrl.relink(alerts)));
        }
    }

    /** Sends a test message and waits for the outcome. Empty if there is no such sender. */
    public Optional<Delivery.Attempt> test(String name) throws InterruptedException {
        String url = consoleUrl.current();
        Alert alert = new AlertBuilder(AlertIds.newTestMessage(), "", Map.of(), clock.millis())
                .rule("catamount-test")
                .summary("This is a test of the sender " + name + ". Nothing is wrong."
                        + (url.isEmpty() ? "" : " Alerts link to " + url))
                .build();
        return sendAtOnce(
                name, new Notification(alert.id(), alert.firedMillis(), "A test from Catamount", List.of(alert)));
    }

    /** Sends once, without the store, and waits for the outcome. Empty if there is no such sender. */
    public Optional<Delivery.Attempt> sendAtOnce(String name, Notification notification) throws InterruptedException {
        RunningSender found = find(name);
        return found == null ? Optional.empty() : Optional.of(found.sender().probe(relinked(notification)));
    }

    private Notification relinked(Notification notification) {
        return new Notification(
                notification.id(),
                notification.createdMillis(),
                notification.title(),
                consoleUrl.relink(notification.alerts()));
    }

    public ConsoleUrl consoleUrl() {
        return consoleUrl;
    }

    public List<SenderType> types() {
        return types.all();
    }

    /** Sorted. */
    public synchronized List<String> names() {
        return List.copyOf(running.keySet());
    }

    /** By name, and without their secrets. */
    public List<SenderConfig> configs() {
        return all().stream().map(each -> each.stored().withoutSecrets()).toList();
    }

    public List<SenderStatus> statuses() {
        return all().stream()
                .map(each -> new SenderStatus(
                        each.stored().withoutSecrets(),
                        each.revision(),
                        List.copyOf(each.stored().secrets().keySet()),
                        each.state()))
                .toList();
    }

    /** One for each sender that has the notification on record. */
    public List<Delivery> deliveries(String notificationId) {
        return all().stream()
                .flatMap(each -> each.sender().delivery(notificationId).stream())
                .toList();
    }

    /** The senders whose latest attempt failed, with why. */
    public Map<String, String> failing() {
        Map<String, String> problems = new TreeMap<>();
        for (RunningSender each : all()) {
            String problem = each.state().problem();
            if (problem != null) {
                problems.put(each.stored().name(), problem);
            }
        }
        return problems;
    }

    /** Throws the IllegalArgumentException that {@link #save} would, and changes nothing. */
    public void check(SenderConfig config) {
        if (!staysSealed(config)) {
            StoredSender stored = complete(config);
            new RedactedSender(types.named(stored.type()), stored);
        }
    }

    /** Whether the config leaves a sender whose key is missing as it is. Any change must give all its secrets again. */
    private boolean staysSealed(SenderConfig config) {
        RunningSender earlier = find(config.name());
        if (earlier == null || earlier.missingKey() == null) {
            return false;
        }
        if (earlier.stored().withoutSecrets().equals(config)) {
            return true;
        }
        for (String secret : earlier.stored().secrets().keySet()) {
            if (earlier.stored().type().equals(config.type())
                    && !config.settings().containsKey(secret)) {
                throw new BadSettingException(
                        secret,
                        "The setting " + secret
                                + " must be given again, as the key that it is encrypted under is missing.");
            }
        }
        return false;
    }

    /**
     * Adds a sender, or replaces one and keeps its backlog. A secret that is left out keeps its value, and an empty one is
     * removed. When the type or the address changes, none may be left out.
     */
    public void save(SenderConfig config) {
        synchronized (changes) {
            if (staysSealed(config)) {
                return;
            }
            StoredSender stored = complete(config);
            Sender<Notification> receiver = new RedactedSender(types.named(config.type()), stored);
            RunningSender earlier = find(config.name());
            if (earlier == null) {
                // A crash during a removal may have left a backlog under this name.
                DurableSender.erase(store, config.name());
            } else if (!earlier.stored().hasAddressOf(config, types.named(config.type()))) {
                held.release(config.name(), earlier.sender(), clock.millis());
            }
            if (earlier == null || !earlier.stored().equals(stored)) {
                replace(earlier, stored, receiver);
            }
        }
    }

    private synchronized void replace(
            @Nullable RunningSender earlier, StoredSender stored, Sender<Notification> receiver) {
        if (closed) {
            throw new IllegalStateException("the senders are closed");
        }
        RunningSender current = earlier;
        try {
            if (earlier != null) {
                earlier.sender().stop();
            }
            SenderRevision revision = earlier == null
                    ? SenderRevision.FIRST.next(true)
                    : earlier.revision().next(!earlier.stored().secrets().equals(stored.secrets()));
            RunningSender replacement = open(stored, revision, receiver);
            store.put(REVISIONS, stored.name(), revision.toStored());
            store.put(COLLECTION, stored.name(), stored.toJson(keys));
            running.put(stored.name(), replacement);
            current = replacement;
        } catch (IOException e) {
            throw new StoreException("the backlog of " + stored.name() + " cannot be read", e);
        } finally {
            if (current != null) {
                current.sender().start();
            }
        }
    }

    /** Its backlog and its records go with it. False if there is no such sender. */
    public boolean remove(String name) {
        synchronized (changes) {
            RunningSender found = find(name);
            if (found == null) {
                return false;
            }
            store.delete(COLLECTION, name);
            synchronized (this) {
                running.remove(name);
            }
            held.release(name, found.sender(), clock.millis());
            found.sender().stop();
            int waiting = found.sender().state().waiting();
            if (waiting > 0) {
                LOG.warn("The sender {} was removed with {} notifications undelivered", name, waiting);
            }
            DurableSender.erase(store, name);
            store.delete(REVISIONS, name);
            return true;
        }
    }

    /** Throws an IllegalArgumentException if no sender can have this name. */
    public static void checkName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "A sender's name is up to 64 letters, digits, dots, dashes and underscores, and begins with a letter or a digit.");
        }
    }

    private StoredSender complete(SenderConfig config) {
        checkName(config.name());
        RunningSender earlier = find(config.name());
        if (earlier == null && all().size() >= MAX_SENDERS) {
            throw new IllegalArgumentException("There can be at most " + MAX_SENDERS + " senders.");
        }
        return StoredSender.of(config, types.named(config.type()), earlier == null ? null : earlier.stored());
    }

    private synchronized @Nullable RunningSender find(String name) {
        return running.get(name);
    }

    private synchronized List<RunningSender> all() {
        return List.copyOf(running.values());
    }

    @Override
    public synchronized void close() {
        closed = true;
        running.values().forEach(each -> each.sender().stop());
    }

    public List<String> sharedNames() {
        return configs().stream()
                .filter(one -> one.team().isEmpty())
                .map(SenderConfig::name)
                .toList();
    }
}

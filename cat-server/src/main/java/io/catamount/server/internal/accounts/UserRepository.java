package io.catamount.server.internal.accounts;

import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.Restriction;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.internal.web.Principal;
import io.catamount.server.internal.web.Role;
import io.catamount.store.internal.document.DocumentCollection;
import io.catamount.store.internal.document.StaleDocumentException;
import java.io.IOException;
import java.text.Normalizer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The users and their sessions. Reads come from memory and never block; changes wait for the store. */
public final class UserRepository {
    public static final String COLLECTION = "users";
    static final Duration SESSION_LIFE = Duration.ofDays(30);

    static final int MAX_USERS = 1_000;
    /** Beyond these, those with no session are forgotten. They come back at their next sign-in. */
    static final int MAX_USERS_OF_PROVIDERS = 5_000;

    static final int MAX_SESSIONS_EACH = 20;

    private static final Logger LOG = LoggerFactory.getLogger(UserRepository.class);
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}._@+-]{0,63}");

    private final DocumentCollection<User> documents;
    private final Clock clock;
    private final Map<String, User> byKey = new ConcurrentHashMap<>();
    private final Map<String, User> bySession = new ConcurrentHashMap<>();

    /** By the session's digest. */
    private final Map<String, UnsavedSession> unsaved = new ConcurrentHashMap<>();

    private volatile Consumer<String> share = change -> {};

    /** A sign-in or a sign-out that the store would not take. Every server goes by it until one has saved it. */
    private record UnsavedSession(User user, User.Session session, boolean ended) {}

    UserRepository(Store store, Clock clock) {
        this.documents = new DocumentCollection<>(store, COLLECTION, User.class);
        this.clock = clock;
        reload();
    }

    /** Loads what other servers of a cluster have changed. */
    public synchronized void reload() {
        Map<String, User> stored =
                documents.all().stream().collect(Collectors.toMap(user -> key(user.name()), user -> user));
        stored.values().forEach(this::cache);
        byKey.keySet().retainAll(stored.keySet());
        bySession.values().removeIf(user -> !stored.containsKey(key(user.name())));
    }

    /** Names that differ only in case or width are the same name. */
    static String key(String name) {
        return normalize(name).toLowerCase(Locale.ROOT);
    }

    private static String normalize(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKC).strip();
    }

    List<User> all() {
        return byKey.values().stream()
                .sorted(Comparator.comparing(user -> key(user.name())))
                .toList();
    }

    boolean hasNoLocalUser() {
        return byKey.values().stream().noneMatch(User::isLocal);
    }

    static boolean isName(String name) {
        return NAME.matcher(normalize(name)).matches();
    }

    Optional<User> find(String name) {
        return Optional.ofNullable(byKey.get(key(name)));
    }

    User named(String name) {
        return find(name)
                .orElseThrow(() ->
                        new AccountException(AccountException.Kind.UNKNOWN, "There is no user \"" + name + "\"."));
    }

    User add(String name, Role role, String password, Restriction restriction) {
        return addHashed(name, role, PasswordHasher.hash(password), restriction);
    }

    synchronized User addHashed(String name, Role role, String passwordHash, Restriction restriction) {
        if (!isName(name)) {
            throw new BadFieldException(
                    "name",
                    "A user name has 1 to 64 letters, digits and . _ @ + -, and begins with a letter or a digit.");
        }
        if (find(name).isPresent()) {
            throw new AccountException(
                    AccountException.Kind.TAKEN,
                    "There is already a user \"" + named(name).name() + "\".");
        }
        if (byKey.values().stream().filter(User::isLocal).count() >= MAX_USERS) {
            throw new AccountException(
                    AccountException.Kind.CONFLICT, "There are " + MAX_USERS + " users. Remove one first.");
        }
        return save(new User(
                normalize(name), role, clock.millis(), passwordHash, List.of(), stored(restriction), Optional.empty()));
    }

    private static Optional<Restriction> stored(Restriction restriction) {
        return Optional.of(restriction).filter(given -> !given.equals(Restriction.NONE));
    }

    /** Changes what is not null. A new password ends all the user's sessions except the kept one. */
    User change(
            String name,
            @Nullable Role role,
            @Nullable Restriction restriction,
            @Nullable String password,
            Principal.@Nullable Session keptSession) {
        String hash = password == null ? null : PasswordHasher.hash(password);
        synchronized (this) {
            User user = named(name);
            if (!user.isLocal()) {
                throw new AccountException(
                        AccountException.Kind.CONFLICT,
                        user.name()
                                + " signs in through a provider, which has their password, and whose groups give their rights.");
            }
            if ((role != null && role != Role.ADMIN)
                    || (restriction != null && !restriction.equals(Restriction.NONE))) {
                requireNotLastAdmin(user);
            }
            return save(new User(
                    user.name(),
                    role == null ? user.role() : role,
                    user.createdMillis(),
                    hash == null ? user.passwordHash() : hash,
                    user.sessions().stream()
                            .filter(session -> hash == null
                                    || (keptSession != null
                                            && keptSession.digest().equals(session.digest())))
                            .toList(),
                    restriction == null ? user.restriction() : stored(restriction),
                    user.subject()));
        }
    }

    synchronized User remove(String name) {
        User user = named(name);
        requireNotLastAdmin(user);
        documents.delete(key(name));
        byKey.remove(key(name));
        user.sessions().forEach(session -> bySession.remove(session.digest()));
        unsaved.values().removeIf(change -> key(change.user.name()).equals(key(name)));
        return user;
    }

    private void requireNotLastAdmin(User user) {
        if (user.isLocalAdmin()
                && byKey.values().stream().filter(User::isLocalAdmin).count() == 1) {
            throw new AccountException(
                    AccountException.Kind.LAST_ADMIN,
                    user.name() + " is the last administrator. Make another one first.");
        }
    }

    /** Returns the session's secret, or nothing if the password that was checked has been replaced meanwhile. */
    synchronized Optional<String> openSession(User checked) {
        User user = byKey.get(key(checked.name()));
        if (user == null || !user.passwordHash().equals(checked.passwordHash())) {
            return Optional.empty();
        }
        return Optional.of(openSession(user, SESSION_LIFE));
    }

    /** Adds or renews somebody whom a provider vouches for, and returns a session's secret. Empty if a local user has the name. */
    synchronized Optional<String> openSession(
            String name, String subject, Role role, Restriction restriction, Duration life) {
        Optional<User> known = find(name);
        if (known.filter(User::isLocal).isPresent()) {
            return Optional.empty();
        }
        if (known.isEmpty() && byKey.size() >= MAX_USERS + MAX_USERS_OF_PROVIDERS) {
            remove(all().stream()
                    .filter(user -> !user.isLocal() && user.sessions().stream().noneMatch(this::isLive))
                    .findFirst()
                    .orElseThrow(() -> new AccountException(
                            AccountException.Kind.CONFLICT, "There are " + byKey.size() + " users, all signed in."))
                    .name());
        }
        return Optional.of(openSession(
                new User(
                        normalize(name),
                        role,
                        known.map(User::createdMillis).orElse(clock.millis()),
                        PasswordHasher.unmatchable(),
                        List.of(),
                        stored(restriction),
                        Optional.of(subject)),
                life));
    }

    private String openSession(User user, Duration life) {
        String secret = RandomSecrets.secret();
        apply(new UnsavedSession(
                user.withSessions(List.of()),
                new User.Session(RandomSecrets.digest(secret), clock.millis() + life.toMillis()),
                false));
        return secret;
    }

    synchronized void endSession(Principal.Session ended) {
        UnsavedSession begun = unsaved.remove(ended.digest());
        User user = begun != null ? begun.user : bySession.get(ended.digest());
        if (user != null) {
            UnsavedSession end =
                    new UnsavedSession(user.withSessions(List.of()), new User.Session(ended.digest(), 0), true);
            // Another server may be about to save its beginning.
            if (begun != null) {
                keep(end);
            } else {
                apply(end);
            }
        }
    }

    private void apply(UnsavedSession change) {
        try {
            save(change);
        } catch (StaleDocumentException e) {
            throw e;
        } catch (StoreException e) {
            // Signing in must work on a full disk, which is when somebody needs the console.
            LOG.warn("A session of {} is not saved yet: {}", change.user.name(), e.getMessage());
            keep(change);
        }
    }

    private void keep(UnsavedSession change) {
        unsaved.put(change.session.digest(), change);
        share.accept(DocumentCollection.JSON.valueToTree(change).toString());
    }

    /** The other servers of a cluster are to be given each text, for {@link #takeUnsaved}. */
    public void shareUnsavedBy(Consumer<String> toOthers) {
        share = toOthers;
    }

    /** It takes no lock, as that may be held by a write that hangs. */
    public void takeUnsaved(String text) throws IOException {
        UnsavedSession change = DocumentCollection.JSON.readValue(text, UnsavedSession.class);
        unsaved.put(change.session.digest(), change);
    }

    /** Call it periodically. Throws while the store still fails. */
    void saveUnsaved() {
        for (UnsavedSession change : List.copyOf(unsaved.values())) {
            synchronized (this) {
                reload();
                save(change);
                unsaved.remove(change.session.digest(), change);
            }
        }
    }

    private void save(UnsavedSession change) {
        Optional<User> stored = find(change.user.name());
        (change.ended ? stored : userOf(change)).ifPresent(user -> {
            // A provider may have given the name to somebody else, who must not share the sessions.
            List<User.Session> sessions =
                    new ArrayList<>(stored.filter(one -> one.subject().equals(user.subject()))
                            .map(User::sessions)
                            .orElse(List.of()));
            sessions.removeIf(session -> !isLive(session) || session.digest().equals(change.session.digest()));
            if (!change.ended) {
                sessions.add(change.session);
            }
            save(user.withSessions(
                    sessions.subList(Math.max(0, sessions.size() - MAX_SESSIONS_EACH), sessions.size())));
        });
    }

    /** Empty if the account has since been removed or got another password. */
    private Optional<User> userOf(UnsavedSession begun) {
        Optional<User> stored = find(begun.user.name());
        return begun.user.isLocal()
                ? stored.filter(user -> user.passwordHash().equals(begun.user.passwordHash()))
                : Optional.of(begun.user)
                        .filter(user -> stored.filter(User::isLocal).isEmpty());
    }

    Optional<Principal> withSession(String secret) {
        String digest = RandomSecrets.digest(secret);
        UnsavedSession change = unsaved.get(digest);
        Optional<User> found = change != null
                ? userOf(change).filter(user -> !change.ended && isLive(change.session))
                : Optional.ofNullable(bySession.get(digest))
                        .filter(user -> user.sessions().stream()
                                .anyMatch(session -> session.digest().equals(digest) && isLive(session)));
        return found.map(user -> new Principal(
                user.name(),
                user.role(),
                new Principal.Session(digest, RandomSecrets.sign(secret, "csrf")),
                user.heldTo()));
    }

    private boolean isLive(User.Session session) {
        // A session that began while the clock was far ahead would otherwise last that much longer.
        long left = session.expiresMillis() - clock.millis();
        return left > 0 && left <= SESSION_LIFE.plusHours(1).toMillis();
    }

    private User save(User user) {
        documents.put(key(user.name()), user);
        cache(user);
        return user;
    }

    private void cache(User user) {
        User before = byKey.put(key(user.name()), user);
        user.sessions().forEach(session -> bySession.put(session.digest(), user));
        if (before != null) {
            before.sessions().stream()
                    .filter(session -> !user.sessions().contains(session))
                    .forEach(session -> bySession.remove(session.digest()));
        }
    }
}

package io.catamount.server.internal.accounts;

import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.internal.web.Principal;
import io.catamount.server.internal.web.Role;
import io.catamount.store.internal.document.DocumentCollection;
import io.catamount.store.internal.document.StaleDocumentException;
import java.text.Normalizer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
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
    static final int MAX_SESSIONS_EACH = 20;

    private static final Logger LOG = LoggerFactory.getLogger(UserRepository.class);
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}._@+-]{0,63}");

    private final DocumentCollection<User> documents;
    private final Clock clock;
    private final Map<String, User> byKey = new ConcurrentHashMap<>();
    private final Map<String, User> bySession = new ConcurrentHashMap<>();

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

    boolean isEmpty() {
        return byKey.isEmpty();
    }

    Optional<User> find(String name) {
        return Optional.ofNullable(byKey.get(key(name)));
    }

    User named(String name) {
        return find(name)
                .orElseThrow(() ->
                        new AccountException(AccountException.Kind.UNKNOWN, "There is no user \"" + name + "\"."));
    }

    User add(String name, Role role, String password) {
        return addHashed(name, role, PasswordHasher.hash(password));
    }

    synchronized User addHashed(String name, Role role, String passwordHash) {
        if (!NAME.matcher(normalize(name)).matches()) {
            throw new BadFieldException(
                    "name",
                    "A user name has 1 to 64 letters, digits and . _ @ + -, and begins with a letter or a digit.");
        }
        if (find(name).isPresent()) {
            throw new AccountException(
                    AccountException.Kind.TAKEN,
                    "There is already a user \"" + named(name).name() + "\".");
        }
        if (byKey.size() >= MAX_USERS) {
            throw new AccountException(
                    AccountException.Kind.CONFLICT, "There are " + MAX_USERS + " users. Remove one first.");
        }
        return save(new User(normalize(name), role, clock.millis(), passwordHash, List.of()));
    }

    /** Changes what is not null. A new password ends all the user's sessions except the kept one. */
    User change(String name, @Nullable Role role, @Nullable String password, Principal.@Nullable Session keptSession) {
        String hash = password == null ? null : PasswordHasher.hash(password);
        synchronized (this) {
            User user = named(name);
            if (role != null && role != Role.ADMIN) {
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
                            .toList()));
        }
    }

    synchronized User remove(String name) {
        User user = named(name);
        requireNotLastAdmin(user);
        documents.delete(key(name));
        byKey.remove(key(name));
        user.sessions().forEach(session -> bySession.remove(session.digest()));
        return user;
    }

    private void requireNotLastAdmin(User user) {
        if (user.role() == Role.ADMIN
                && byKey.values().stream()
                                .filter(any -> any.role() == Role.ADMIN)
                                .count()
                        == 1) {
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
        String secret = RandomSecrets.secret();
        List<User.Session> sessions = new ArrayList<>(user.sessions());
        sessions.removeIf(session -> !isLive(session));
        sessions.add(new User.Session(RandomSecrets.digest(secret), clock.millis() + SESSION_LIFE.toMillis()));
        User signedIn =
                user.withSessions(sessions.subList(Math.max(0, sessions.size() - MAX_SESSIONS_EACH), sessions.size()));
        try {
            save(signedIn);
        } catch (StaleDocumentException e) {
            throw e;
        } catch (StoreException e) {
            // Signing in must work on a full disk, which is when somebody needs the console.
            LOG.warn("A session of {} will not outlast a restart: {}", user.name(), e.getMessage());
            cache(signedIn);
        }
        return Optional.of(secret);
    }

    /** If the store fails, the session still ends for as long as this process runs. */
    synchronized void endSession(Principal.Session ended) {
        User user = bySession.get(ended.digest());
        if (user != null) {
            User signedOut = user.withSessions(user.sessions().stream()
                    .filter(session -> !session.digest().equals(ended.digest()))
                    .toList());
            cache(signedOut);
            save(signedOut);
        }
    }

    Optional<Principal> withSession(String secret) {
        String digest = RandomSecrets.digest(secret);
        return Optional.ofNullable(bySession.get(digest))
                .filter(user -> user.sessions().stream()
                        .anyMatch(session -> session.digest().equals(digest) && isLive(session)))
                .map(user -> new Principal(
                        user.name(), user.role(), new Principal.Session(digest, RandomSecrets.sign(secret, "csrf"))));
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

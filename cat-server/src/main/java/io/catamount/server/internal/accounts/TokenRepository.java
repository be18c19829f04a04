package io.catamount.server.internal.accounts;

import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.FieldChecks;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.Restriction;
import io.catamount.consumer.store.Store;
import io.catamount.server.internal.web.Principal;
import io.catamount.server.internal.web.Role;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Bearer tokens: the admin token, and those made through the API. Reads come from memory and never block. */
public final class TokenRepository {
    public static final String COLLECTION = "tokens";
    static final int MAX_TOKENS = 1_000;

    /** Apart from the tokens, as every server writes it and none needs to reload it. */
    private static final String USES = "token-uses";

    private static final long MINUTE = 60_000;

    private static final Pattern NAME = Pattern.compile("[^\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]{1,100}");

    /** So that a scanner, or a reader, recognises a leaked token. */
    private static final String PREFIX = "catamount_";

    record Token(
            String id,
            String name,
            Role role,
            long createdMillis,
            String createdBy,
            String digest,
            Optional<Restriction> restriction,
            Optional<Long> expiresMillis) {
        Restriction heldTo() {
            return restriction.orElse(Restriction.NONE);
        }
    }

    record Issued(Token token, String secret) {}

    private final DocumentCollection<Token> documents;
    private final Store store;
    private final String adminToken;
    private final Clock clock;
    private final Map<String, Token> byDigest = new ConcurrentHashMap<>();

    /** By id, the minute of the last use on this server, and the last that was saved. */
    private final Map<String, Long> uses = new ConcurrentHashMap<>();

    private final Map<String, Long> savedUses = new HashMap<>();

    TokenRepository(Store store, String adminToken, Clock clock) {
        this.documents = new DocumentCollection<>(store, COLLECTION, Token.class);
        this.store = store;
        this.adminToken = adminToken;
        this.clock = clock;
        reload();
    }

    /** Loads what other servers of a cluster have changed. */
    public synchronized void reload() {
        Map<String, Token> stored = documents.all().stream().collect(Collectors.toMap(Token::digest, token -> token));
        byDigest.putAll(stored);
        byDigest.keySet().retainAll(stored.keySet());
    }

    List<Token> all() {
        return byDigest.values().stream()
                .sorted(Comparator.comparing(Token::name))
                .toList();
    }

    synchronized Issued issue(
            String typedName, Role role, Restriction restriction, Optional<Long> expiresMillis, String createdBy) {
        FieldChecks.require(
                expiresMillis.orElse(Long.MAX_VALUE) > clock.millis(),
                "expires",
                "a time in the future, in epoch milliseconds.");
        String name = typedName.strip();
        if (!NAME.matcher(name).matches()) {
            throw new BadFieldException("name", "A token's name is one line of 1 to 100 characters.");
        }
        if (byDigest.values().stream().anyMatch(token -> token.name().equals(name))) {
            throw new AccountException(AccountException.Kind.TAKEN, "There is already a token named \"" + name + "\".");
        }
        if (byDigest.size() >= MAX_TOKENS) {
            throw new AccountException(
                    AccountException.Kind.CONFLICT, "There are " + MAX_TOKENS + " tokens. Revoke one first.");
        }
        String secret = PREFIX + RandomSecrets.secret();
        Token token = new Token(
                RandomSecrets.id(),
                name,
                role,
                clock.millis(),
                createdBy,
                RandomSecrets.digest(secret),
                Optional.of(restriction).filter(given -> !given.equals(Restriction.NONE)),
                expiresMillis);
        documents.put(token.id(), token);
        byDigest.put(token.digest(), token);
        return new Issued(token, secret);
    }

    synchronized Token revoke(String id) {
        Token token = byDigest.values().stream()
                .filter(any -> any.id().equals(id))
                .findFirst()
                .orElseThrow(
                        () -> new AccountException(AccountException.Kind.UNKNOWN, "There is no token with that id."));
        documents.delete(id);
        byDigest.remove(token.digest());
        uses.remove(id);
        store.delete(USES, id);
        return token;
    }

    Optional<Principal> withSecret(String secret) {
        if (RandomSecrets.same(secret, adminToken)) {
            return Optional.of(new Principal("admin token", Role.ADMIN, null, Restriction.NONE));
        }
        return Optional.ofNullable(byDigest.get(RandomSecrets.digest(secret)))
                .filter(token -> token.expiresMillis().orElse(Long.MAX_VALUE) > clock.millis())
                .map(token -> {
                    uses.put(token.id(), clock.millis() / MINUTE * MINUTE);
                    return new Principal("token: " + token.name(), token.role(), null, token.heldTo());
                });
    }

    /** By id, the minute in which each was last used on any server. */
    Map<String, Long> lastUses() {
        Map<String, Long> all = new HashMap<>(uses);
        store.list(USES).forEach((id, minute) -> all.merge(id, Long.valueOf(minute), Math::max));
        return all;
    }

    /** Call it periodically, on one thread. */
    void saveUses() {
        savedUses.keySet().retainAll(uses.keySet());
        uses.forEach((id, minute) -> {
            if (!minute.equals(savedUses.get(id))) {
                store.put(USES, id, minute.toString());
                savedUses.put(id, minute);
            }
        });
    }
}

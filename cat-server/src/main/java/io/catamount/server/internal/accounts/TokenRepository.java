package io.catamount.server.internal.accounts;

import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;
import io.catamount.server.internal.web.Principal;
import io.catamount.server.internal.web.Role;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.Comparator;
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

    private static final Pattern NAME = Pattern.compile("[^\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]{1,100}");

    /** So that a scanner, or a reader, recognises a leaked token. */
    private static final String PREFIX = "catamount_";

    record Token(String id, String name, Role role, long createdMillis, String createdBy, String digest) {}

    record Issued(Token token, String secret) {}

    private final DocumentCollection<Token> documents;
    private final String adminToken;
    private final Clock clock;
    private final Map<String, Token> byDigest = new ConcurrentHashMap<>();

    TokenRepository(Store store, String adminToken, Clock clock) {
        this.documents = new DocumentCollection<>(store, COLLECTION, Token.class);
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

    synchronized Issued issue(String typedName, Role role, String createdBy) {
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
        Token token =
                new Token(RandomSecrets.id(), name, role, clock.millis(), createdBy, RandomSecrets.digest(secret));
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
        return token;
    }

    Optional<Principal> withSecret(String secret) {
        if (RandomSecrets.same(secret, adminToken)) {
            return Optional.of(new Principal("admin token", Role.ADMIN, null));
        }
        return Optional.ofNullable(byDigest.get(RandomSecrets.digest(secret)))
                .map(token -> new Principal("token: " + token.name(), token.role(), null));
    }
}

package io.catamount.server.internal.accounts;

import static java.util.Objects.requireNonNull;

import io.catamount.common.time.Clock;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.internal.web.Role;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.Optional;

/**
 * All that the store keeps about who may do what.
 *
 * @param id identifies the store, and is not secret
 */
public record AccountService(
        String id,
        UserRepository users,
        TokenRepository tokens,
        TeamRepository teams,
        AuditLog audit,
        LoginService login) {
    private static final int FORMAT = 1;
    private static final String COLLECTION = "accounts";

    /** A server's number in its cluster, and the secret that all its servers share. */
    record ClusterIdentity(int node, String secret) {}

    static AccountService open(
            Store store, String adminToken, boolean demo, Optional<ClusterIdentity> cluster, Clock clock)
            throws NewerFormatException {
        DocumentCollection.claimFormat(store, COLLECTION, FORMAT);
        store.writeIf(new Document(COLLECTION, "id", null), new Document(COLLECTION, "id", RandomSecrets.id()));
        String id = requireNonNull(store.list(COLLECTION).get("id"));
        UserRepository users = new UserRepository(store, clock);
        AuditLog audit = new AuditLog(store, cluster.map(ClusterIdentity::node), clock);
        // A link must work through whichever server a balancer picks.
        String code = cluster.map(shared -> RandomSecrets.sign(shared.secret(), "setup"))
                .orElseGet(RandomSecrets::secret);
        return new AccountService(
                id,
                users,
                new TokenRepository(store, adminToken, clock),
                new TeamRepository(store),
                audit,
                new LoginService(users, audit, demo, code, clock));
    }

    /** Call it every second, on one thread. */
    public void saveWhatIsDue() {
        try {
            users.saveUnsaved();
            tokens.saveUses();
        } catch (StoreException e) {
            // The state page tells of the store, and the next call tries again.
        }
    }

    /** Empty unless it is a live token with the role ingest. It never blocks. */
    public Optional<Visibility> servicesOfIngestToken(String secret) {
        return tokens.withSecret(secret)
                .filter(token -> token.role() == Role.INGEST)
                .map(token -> token.restriction().among(teams.current()));
    }
}

package io.catamount.server.internal.accounts;

import static java.util.Objects.requireNonNull;

import io.catamount.common.time.Clock;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.Store;
import io.catamount.server.internal.store.Documents;
import java.util.Optional;

/**
 * All that the store keeps about who may do what.
 *
 * @param id made with the store, and no secret
 */
public record Accounts(String id, Users users, Tokens tokens, Audit audit, Entrance entrance) {
    private static final int FORMAT = 1;
    private static final String COLLECTION = "accounts";

    /** What sets one server of a cluster apart, and what all have in common. */
    public record Sharing(int node, String secret) {}

    public static Accounts open(Store store, String adminToken, boolean demo, Optional<Sharing> sharing, Clock clock)
            throws NewerFormatException {
        Documents.claimFormat(store, COLLECTION, FORMAT);
        store.writeIf(new Document(COLLECTION, "id", null), new Document(COLLECTION, "id", Secrets.id()));
        String id = requireNonNull(store.list(COLLECTION).get("id"));
        Users users = new Users(store, clock);
        Audit audit = new Audit(store, sharing.map(Sharing::node), clock);
        // A link must work through whichever server a balancer picks.
        String code =
                sharing.map(shared -> Secrets.sign(shared.secret(), "setup")).orElseGet(Secrets::secret);
        return new Accounts(
                id, users, new Tokens(store, adminToken, clock), audit, new Entrance(users, audit, demo, code, clock));
    }
}

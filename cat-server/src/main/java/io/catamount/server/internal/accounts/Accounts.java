package io.catamount.server.internal.accounts;

import io.catamount.common.time.Clock;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.store.Store;
import io.catamount.server.internal.store.Documents;

/**
 * All that the store keeps about who may do what.
 *
 * @param id made with the store, and no secret
 */
public record Accounts(String id, Users users, Tokens tokens, Audit audit, Entrance entrance) {
    private static final int FORMAT = 1;
    private static final String COLLECTION = "accounts";

    public static Accounts open(Store store, String adminToken, boolean demo, Clock clock) throws NewerFormatException {
        Documents.claimFormat(store, COLLECTION, FORMAT);
        String known = store.list(COLLECTION).get("id");
        String id = known != null ? known : Secrets.id();
        if (known == null) {
            store.put(COLLECTION, "id", id);
        }
        Users users = new Users(store, clock);
        Audit audit = new Audit(store, clock);
        return new Accounts(
                id, users, new Tokens(store, adminToken, clock), audit, new Entrance(users, audit, demo, clock));
    }
}

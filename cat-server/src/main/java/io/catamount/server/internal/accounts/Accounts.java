package io.catamount.server.internal.accounts;

import io.catamount.common.time.Clock;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.store.Store;
import java.util.Map;

/**
 * All that the store keeps about who may do what.
 *
 * @param id made with the store, and no secret
 */
public record Accounts(String id, Users users, Tokens tokens, Audit audit, Entrance entrance) {
    private static final int FORMAT = 1;
    private static final String COLLECTION = "accounts";

    public static Accounts open(Store store, String adminToken, boolean demo, Clock clock) throws NewerFormatException {
        Map<String, String> about = store.list(COLLECTION);
        int format = Integer.parseInt(about.getOrDefault("format", "0"));
        if (format > FORMAT) {
            throw new NewerFormatException("the store's collection \"" + COLLECTION + "\"", format, FORMAT);
        }
        String id = about.getOrDefault("id", Secrets.id());
        if (format == 0) {
            store.put(COLLECTION, "id", id);
            store.put(COLLECTION, "format", Integer.toString(FORMAT));
        }
        Users users = new Users(store, clock);
        Audit audit = new Audit(store, clock);
        return new Accounts(
                id, users, new Tokens(store, adminToken, clock), audit, new Entrance(users, audit, demo, clock));
    }
}

package io.catamount.server.internal.alerting;

import io.catamount.consumer.store.Store;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ProblemException;

/**
 * Refuses edits while a {@link DefinitionFileApplier} has a plan to finish, which would overwrite them. It asks the store, as in a
 * cluster the plan is the leader's and any server changes limits. Safe for any thread.
 */
public final class PendingFileGuard {
    private final Store store;

    public PendingFileGuard(Store store) {
        this.store = store;
    }

    /** For the routes that edit what a file of definitions can hold. */
    public Api around(Api api) {
        return routes -> api.mount(routes.checkingChanges(this::refuseWhilePending));
    }

    private void refuseWhilePending() {
        if (!store.list(DefinitionFileApplier.COLLECTION).isEmpty()) {
            throw new ProblemException(
                    503,
                    "busy",
                    "A file of definitions is still being applied, and would overwrite this change. Try again shortly.");
        }
    }
}

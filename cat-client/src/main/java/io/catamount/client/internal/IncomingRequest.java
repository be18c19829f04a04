package io.catamount.client.internal;

import io.catamount.client.Transaction;
import org.jspecify.annotations.Nullable;

/** An HTTP request that is being served, by one thread after another. This is for the integrations, and is no API. */
public final class IncomingRequest {
    private final Transaction transaction;
    private final PathNames paths;
    private final String shape;
    private volatile boolean routed;
    private volatile boolean failed;
    private volatile @Nullable Throwable handled;

    IncomingRequest(Transaction transaction, PathNames paths, String shape) {
        this.transaction = transaction;
        this.paths = paths;
        this.shape = shape;
    }

    public Transaction transaction() {
        return transaction;
    }

    /** Names it by a route's template. The first one holds, since later ones are of forwards and error pages. */
    public void route(String contextPath, @Nullable Object template) {
        if (template != null && !routed) {
            routed = true;
            String name = contextPath + template;
            transaction.name(name.isEmpty() ? "/" : name);
        }
    }

    /** For an error that nothing turned into an answer. It fails the request whatever the status. */
    public void fail(@Nullable Throwable error) {
        if (!failed) {
            failed = true;
            transaction.fail(error);
        }
    }

    /** For an error that the framework turns into an answer. It counts only if that answer is a failure. */
    public void handled(@Nullable Throwable error) {
        if (error != null) {
            handled = error;
        }
    }

    /** Counts the request. A status from 500 on is a failure; a lower one is the caller's affair. */
    public void end(int status) {
        if (status >= 500 && handled != null) {
            fail(handled);
        } else if (status >= 500 && !failed) {
            transaction.status(Integer.toString(status));
        }
        if (!routed && status / 100 != 4) {
            transaction.name(paths.admit(shape));
        }
        transaction.data("status", status).close();
    }
}

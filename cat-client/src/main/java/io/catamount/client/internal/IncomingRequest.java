package io.catamount.client.internal;

import io.catamount.client.Catamount;
import io.catamount.client.Refusal;
import io.catamount.client.Transaction;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An HTTP request that is being served, by one thread after another. This is for the integrations, and is no API. */
public final class IncomingRequest {
    /** The servlet context's attribute that says a framework will {@link #admit} requests once it has routed them. */
    public static final String ADMITS_AFTER_ROUTING = IncomingRequest.class.getName() + ".admitsAfterRouting";

    private final Catamount cat;
    private final Transaction transaction;
    private final PathNames paths;
    private final String shape;
    private volatile boolean routed;
    private volatile boolean failed;
    private volatile @Nullable Throwable handled;

    private volatile RequestParameters parameters = new RequestParameters("", null, null);

    IncomingRequest(Catamount cat, Transaction transaction, PathNames paths, String shape) {
        this.cat = cat;
        this.transaction = transaction;
        this.paths = paths;
        this.shape = shape;
    }

    public Transaction transaction() {
        return transaction;
    }

    /** Finds the resource that has rules for this path. True if that is a template, which a router may know better. */
    public boolean locate(String path, @Nullable String query) {
        String resource = Guards.INSTANCE.resourceOf(cat, path);
        parameters = new RequestParameters(path, query, resource);
        if (!routed) {
            transaction.name(resource);
        }
        return resource != null && !resource.equals(path);
    }

    /** Asks flow control, and waits for the request's turn. False if it is refused. */
    public boolean admit() {
        return transaction.admit(parameters) == null;
    }

    /** The same for an event loop, which must put the request off by the nanoseconds that this returns. */
    public long admitWithoutWaiting() {
        return Guards.INSTANCE.admitWithoutWaiting(transaction, parameters);
    }

    /** Sets the headers of the answer to a refused request, and returns its status. */
    public int refuse(BiConsumer<String, String> responseHeaders) {
        Refusal refusal = transaction.refusal();
        if (refusal == null || refusal.reason() == Refusal.Reason.CALLER) {
            return 403;
        }
        responseHeaders.accept("Retry-After", Long.toString(refusal.retryAfter().toMillis() / 1_000));
        return 429;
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

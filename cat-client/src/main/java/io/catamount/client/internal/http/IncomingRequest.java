package io.catamount.client.internal.http;

import io.catamount.client.Refusal;
import io.catamount.client.Transaction;
import io.catamount.client.internal.flow.ResourceIndex;
import io.catamount.client.internal.trace.Call;
import io.catamount.client.internal.trace.CallAdmission;
import io.catamount.client.internal.trace.Tracer;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An HTTP request that is being served, by one thread after another. */
public final class IncomingRequest {
    /** The servlet context's attribute, a {@code Predicate} of requests, that says for which a framework will call {@link #admitRouted}. */
    public static final String ADMITS_AFTER_ROUTING = IncomingRequest.class.getName() + ".admitsAfterRouting";

    private final Tracer tracer;
    private final Transaction transaction;
    private final UnroutedPaths paths;
    private final RoutePredictor predictor;
    private final String shape;
    private volatile @Nullable String route;
    private volatile boolean failed;
    private volatile @Nullable Throwable handled;

    private volatile String path = "";
    private volatile @Nullable String query;
    private volatile boolean routerFollows;

    IncomingRequest(Transaction transaction, UnroutedPaths paths, RoutePredictor predictor, String shape) {
        this.tracer = ((Call) transaction).part.tracer;
        this.transaction = transaction;
        this.paths = paths;
        this.predictor = predictor;
        this.shape = shape;
    }

    public Transaction transaction() {
        return transaction;
    }

    /**
     * Submits the request to flow control as it arrives. Returns the nanoseconds by which to delay it, unless it {@link
     * #isRefused}.
     *
     * @param routerFollows whether {@link #admitRouted} will be called for it
     */
    public long admit(String path, @Nullable String query, boolean routerFollows) {
        this.path = path;
        this.query = query;
        this.routerFollows = routerFollows;
        if (!routerFollows) {
            return admitBy(resources -> predictor.withoutRouter(resources, path, shape));
        }
        String name = predictor.beforeRouter(tracer.flow.resources(), path, shape);
        return name == null ? 0 : admitAs(name);
    }

    /** The same once a router has found its handler, by the rules that it has not passed yet. */
    public long admitRouted() {
        String name = route;
        return admitAs(name != null ? name : shape);
    }

    /** As {@link #admitRouted}, and a route without rules takes those of a template that covers it. */
    public long admitRoutedOrCovered() {
        String name = route;
        return name == null ? admitAs(shape) : admitBy(resources -> RoutePredictor.afterRouter(resources, path, name));
    }

    /** A closer rule in shadow mode must not take the request away from one that is enforced. */
    private long admitBy(Function<ResourceIndex, String> nameAmong) {
        ResourceIndex resources = tracer.flow.resources();
        String name = nameAmong.apply(resources);
        long waitNanos = admitAs(name);
        String enforced = resources.hasShadowRules() ? nameAmong.apply(resources.enforced) : name;
        return enforced.equals(name) || isRefused() ? waitNanos : Math.max(waitNanos, admitAs(enforced));
    }

    private long admitAs(String name) {
        ResourceIndex resources = tracer.flow.resources();
        long waitNanos =
                CallAdmission.admitAs((Call) transaction, name, new RequestParameters(path, query, name, resources));
        if (route == null && isRefused()) {
            // It will never be routed, and is counted under the name of its rules.
            transaction.name(resources.of(name));
        }
        return waitNanos;
    }

    /** Waits for the turn that the rules gave it. False if they refused it. */
    public boolean await(long nanos) {
        if (nanos > 0) {
            tracer.pause.accept(nanos);
        }
        return !isRefused();
    }

    public boolean isRefused() {
        return transaction.refusal() != null;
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
        if (template != null && route == null) {
            String whole = contextPath + template;
            String name = whole.isEmpty() ? "/" : whole;
            route = name;
            transaction.name(name);
            if (!routerFollows) {
                predictor.learn(name);
            }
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

    /** Counts the request. A status from 500 on is a failure, and a lower one is not. */
    public void end(int status) {
        if (status >= 500 && handled != null) {
            fail(handled);
        } else if (status >= 500 && !failed) {
            transaction.status(Integer.toString(status));
        }
        if (route == null && status / 100 != 4) {
            transaction.name(paths.admit(shape));
        }
        ((Call) transaction).setHttpStatus(status);
        transaction.data("status", status).close();
    }
}

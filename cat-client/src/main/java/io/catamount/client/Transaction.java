package io.catamount.client;

import org.jspecify.annotations.Nullable;

/**
 * One timed call. It is counted when it is closed, so use it with try-with-resources:
 *
 * <pre>{@code
 * try (Transaction call = cat.transaction("SQL", "order.insert")) {
 *     call.data("rows", insert(order));
 * }
 * }</pre>
 *
 * Any thread may use or close it. No method throws, only a queue of flow control makes one wait, and after the first close they do nothing to it.
 */
public interface Transaction extends AutoCloseable {
    /**
     * Renames it, for when the name is known only as the work goes on, such as a request's route. Calls below it that
     * have already been sent keep the old name as their entry point.
     */
    Transaction name(@Nullable String name);

    /**
     * Asks flow control to let it run, as {@link Catamount#guard} does, for a transaction that has begun already. It returns
     * at once, unless a rule gives the call a turn to wait for. Call it before other threads use the transaction. Once
     * rules have decided, a second call only repeats their decision.
     *
     * @param arguments for rules on parameters. Named ones come from a first argument that is a {@code Map} or a {@code Function}
     * @return null if it may run
     */
    @Nullable
    Refusal admit(@Nullable Object @Nullable ... arguments);

    /** The same, except that at a rate's limit it borrows from the next window, if that means a wait of under half a second. */
    @Nullable
    Refusal admitUrgently(@Nullable Object @Nullable ... arguments);

    /** Null unless flow control refused it. Close it all the same: it then counts as blocked, and not as a call or a failure. */
    @Nullable
    Refusal refusal();

    /** Adds {@code key=value} to the trace. */
    Transaction data(@Nullable String key, @Nullable Object value);

    /**
     * Sets a typed attribute, in place of any with the same key. Whole numbers, decimals and booleans keep their type, and all
     * else becomes text.
     */
    default Transaction attribute(@Nullable String key, @Nullable Object value) {
        return data(key, value);
    }

    /**
     * Links it to the span that a {@code traceparent} header names, in another trace. A consumer of a batch calls it for each
     * message. Null or a malformed value changes nothing.
     */
    default Transaction link(@Nullable String traceparent) {
        return this;
    }

    /** Marks it failed, and records the error with its causes. */
    Transaction fail(@Nullable Throwable error);

    /** Any status but {@code "0"}, the default, is a failure. */
    Transaction status(@Nullable String status);

    /** Names the service at the other end, for the service map. */
    Transaction peer(@Nullable String service);

    /** Gives the other end's address, as {@code host} or {@code host:port}. It stands in for a service not named. */
    Transaction host(@Nullable String address);

    /** Names the database or cache that it uses. */
    Transaction database(@Nullable String database);

    /** Starts a child, which is no thread's current transaction. */
    Transaction child(@Nullable String type, @Nullable String name);

    /** Records an event in this transaction. */
    void event(@Nullable String type, @Nullable String name);

    /**
     * Stops it being this thread's current transaction, and leaves it open. Call it when the work goes on elsewhere, so
     * that what this thread does next is not taken for its child.
     */
    Transaction detach();

    /** A handle by which other threads and services can add to this transaction. */
    TraceContext context();

    /** The id under which its trace can be fetched, if it is sampled, failed or slow. */
    String traceId();

    @Override
    void close();
}

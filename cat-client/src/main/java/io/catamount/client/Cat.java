package io.catamount.client;

import io.catamount.common.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One {@link Catamount} for the whole process, for code that has no way to be handed one.
 *
 * <p>Unless {@link #install} comes first, the first use starts one from system properties and variables. If they name no
 * domain, or are wrong, that is logged once and nothing is recorded.
 */
public final class Cat {
    private static volatile @Nullable Catamount instance;

    private Cat() {}

    /** Makes this the instance behind the facade. The caller still owns it, and any that it replaces. */
    public static synchronized void install(Catamount catamount) {
        instance = catamount;
    }

    public static Catamount get() {
        Catamount known = instance;
        return known != null ? known : startOnce();
    }

    private static synchronized Catamount startOnce() {
        Catamount known = instance;
        if (known == null) {
            try {
                known = Catamount.start();
            } catch (RuntimeException e) {
                known = Catamount.disabled();
                // Before the warning, as a log handler may itself use the facade.
                instance = known;
                new Faults(Clock.SYSTEM).warn("Catamount records nothing: " + e.getMessage());
            }
            instance = known;
        }
        return known;
    }

    /** See {@link Catamount#transaction}. */
    public static Transaction transaction(@Nullable String type, @Nullable String name) {
        return get().transaction(type, name);
    }

    /** See {@link Catamount#event(String, String)}. */
    public static void event(@Nullable String type, @Nullable String name) {
        get().event(type, name);
    }

    /** See {@link Catamount#error}. */
    public static void error(@Nullable Throwable error) {
        get().error(error);
    }

    /** See {@link Catamount#count}. */
    public static void count(@Nullable String name, long amount, @Nullable String @Nullable ... tags) {
        get().count(name, amount, tags);
    }

    /** See {@link Catamount#gauge}. */
    public static void gauge(@Nullable String name, double value, @Nullable String @Nullable ... tags) {
        get().gauge(name, value, tags);
    }

    /** See {@link Catamount#time}. */
    public static void time(@Nullable String name, @Nullable Duration duration, @Nullable String @Nullable ... tags) {
        get().time(name, duration, tags);
    }

    /** See {@link Catamount#context}. */
    public static TraceContext context() {
        return get().context();
    }
}

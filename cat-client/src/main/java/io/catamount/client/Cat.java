package io.catamount.client;

import io.catamount.client.internal.bridge.InstanceSource;
import io.catamount.client.internal.safety.ClientLog;
import io.catamount.common.time.Clock;
import java.time.Duration;
import java.util.Iterator;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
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

    static @Nullable Catamount installed() {
        return instance;
    }

    /** Whether a first use would find a domain to start with. */
    static boolean canStart() {
        return System.getProperty("cat.domain") != null
                || System.getenv("CAT_DOMAIN") != null
                || sources().hasNext();
    }

    private static Iterator<InstanceSource> sources() {
        return ServiceLoader.load(InstanceSource.class, Cat.class.getClassLoader())
                .iterator();
    }

    private static synchronized Catamount startOnce() {
        Catamount known = instance;
        if (known == null) {
            try {
                Iterator<InstanceSource> sources = sources();
                known = sources.hasNext() ? sources.next().start() : Catamount.start();
            } catch (RuntimeException | ServiceConfigurationError e) {
                known = Catamount.disabled();
                // Before the warning, as a log handler may itself use the facade.
                instance = known;
                new ClientLog(Clock.SYSTEM).warn("Catamount records nothing: " + e.getMessage());
            }
            instance = known;
        }
        return known;
    }

    /** See {@link Catamount#transaction}. */
    public static Transaction transaction(@Nullable String type, @Nullable String name) {
        return get().transaction(type, name);
    }

    /** See {@link Catamount#guard}. */
    public static Transaction guard(
            @Nullable String type, @Nullable String name, @Nullable Object @Nullable ... arguments) {
        return get().guard(type, name, arguments);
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

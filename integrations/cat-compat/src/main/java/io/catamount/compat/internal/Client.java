package io.catamount.compat.internal;

import com.dianping.cat.configuration.client.entity.ClientConfig;
import io.catamount.client.Cat;
import io.catamount.client.Catamount;
import io.catamount.client.internal.bridge.RawCalls;
import java.io.File;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The instance behind CAT's API, which is the one behind the client's own facade. */
public final class Client {
    private static final Logger LOG = Logger.getLogger("io.catamount.client");
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    /** The last instance to have been given the status extensions. */
    private static volatile @Nullable Catamount known;

    private static volatile @Nullable Catamount started;
    private static volatile @Nullable Catamount destroyed;

    private Client() {}

    public static Catamount get() {
        Catamount cat = Cat.get();
        if (cat != known) {
            adopt(cat);
        }
        return cat;
    }

    public static boolean isRunning() {
        Catamount cat = RawCalls.installed();
        return cat != null && cat != destroyed && !cat.domain().isEmpty();
    }

    /** As in CAT, the first start wins, unless it knew no domain. A failure is logged. */
    public static synchronized void initialize(ClientConfig inCode, @Nullable File file) {
        if (isRunning() && !Cat.get().domain().equals(CompatSettings.UNKNOWN_DOMAIN)) {
            return;
        }
        try {
            Catamount nameless = started;
            Cat.install(start(inCode, file));
            if (nameless != null) {
                nameless.close();
            }
        } catch (RuntimeException e) {
            LOG.warning("Catamount was not started: " + e.getMessage());
        }
    }

    static Catamount start(ClientConfig inCode, @Nullable File file) {
        CompatSettings settings = new CompatSettings(inCode, file);
        Catamount cat = settings.enabled ? settings.builder().start() : RawCalls.disabled();
        started = cat;
        adopt(cat);
        return cat;
    }

    private static void adopt(Catamount cat) {
        RawCalls.heartbeatGroups(cat, StatusExtensions::read);
        known = cat;
    }

    /** An instance that something else installed is left for that to close. */
    public static synchronized void destroy() {
        Catamount cat = started;
        if (cat != null) {
            destroyed = cat;
            cat.close();
        }
    }

    /** For what the application's own callbacks throw. Only the first is logged. */
    public static void note(String doing, Throwable cause) {
        if (cause instanceof OutOfMemoryError) {
            throw (OutOfMemoryError) cause;
        }
        LOG.log(WARNED.getAndSet(true) ? Level.FINE : Level.WARNING, "Catamount failed while " + doing, cause);
    }
}

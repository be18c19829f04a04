package io.catamount.server.internal.tuning;

import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.time.Clock;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.store.Store;
import io.catamount.server.internal.config.Setting;
import io.catamount.server.internal.config.Settings;
import java.io.IOException;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The settings that the API can change. Until {@link #restore} they are as configured. */
public final class Tunables {
    private static final Logger LOG = LoggerFactory.getLogger(Tunables.class);

    public final Tunable<Sampling, ToDoubleFunction<String>> sampling;
    public final Tunable<SlowCalls, SlowThresholds> slowCalls;
    public final Tunable<Names, NameRules> names;

    public Tunables(Settings settings, Clock clock) {
        Sampling shares = Sampling.of(settings.get(Setting.SAMPLE), settings.get(Setting.DOMAIN_SAMPLE));
        sampling = new Tunable<>("sampling", Sampling.class, shares, shares.lookUp(), Sampling::checked, clock);
        SlowThresholds slow = settings.get(Setting.SLOW_CALLS);
        slowCalls = new Tunable<>("slow-calls", SlowCalls.class, SlowCalls.of(slow), slow, SlowCalls::checked, clock);
        NameRules rules = settings.nameRules();
        names = new Tunable<>("names", Names.class, Names.of(rules), rules, Names::checked, clock);
    }

    public List<Tunable<?, ?>> all() {
        return List.of(sampling, slowCalls, names);
    }

    public void restore(Store store) throws IOException {
        for (Tunable<?, ?> group : all()) {
            group.use(store);
            group.reload();
            if (group.latest().saved()) {
                LOG.info("The {} settings that were saved in the console override the configured ones", group.name());
            }
        }
    }

    /** From now on changes go through this view of the same store. */
    public void saveTo(Store store) throws IOException {
        all().forEach(group -> group.use(store));
        reload();
    }

    /** Takes in what other servers of a cluster have changed, and says whether there was anything. */
    public boolean reload() throws IOException {
        boolean changed = false;
        for (Tunable<?, ?> group : all()) {
            changed |= group.reload();
        }
        return changed;
    }

    public double sampleOf(String domain) {
        return sampling.latest().checked().applyAsDouble(domain);
    }
}

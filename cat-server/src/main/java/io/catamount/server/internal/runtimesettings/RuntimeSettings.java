package io.catamount.server.internal.runtimesettings;

import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.store.Store;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import java.io.IOException;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The settings that the API can change. Until {@link #restore} they are as configured. */
public final class RuntimeSettings {
    private static final Logger LOG = LoggerFactory.getLogger(RuntimeSettings.class);

    public final RuntimeSetting<SamplingSettings, ToDoubleFunction<String>> sampling;
    public final RuntimeSetting<SlowCallSettings, SlowThresholds> slowCalls;
    public final RuntimeSetting<NameSettings, NameRules> names;

    public RuntimeSettings(Settings settings, Clock clock) {
        SamplingSettings shares =
                SamplingSettings.of(settings.get(Setting.SAMPLE), settings.get(Setting.DOMAIN_SAMPLE));
        sampling = new RuntimeSetting<>(
                "sampling", SamplingSettings.class, shares, shares.lookUp(), SamplingSettings::checked, clock);
        SlowThresholds slow = settings.get(Setting.SLOW_CALLS);
        slowCalls = new RuntimeSetting<>(
                "slow-calls",
                SlowCallSettings.class,
                SlowCallSettings.of(slow),
                slow,
                SlowCallSettings::checked,
                clock);
        NameRules rules = settings.nameRules();
        names = new RuntimeSetting<>(
                "names", NameSettings.class, NameSettings.of(rules), rules, NameSettings::checked, clock);
    }

    private List<RuntimeSetting<?, ?>> all() {
        return List.of(sampling, slowCalls, names);
    }

    public void restore(Store store) throws IOException {
        for (RuntimeSetting<?, ?> group : all()) {
            group.useStore(store);
            group.reload();
            if (group.latest().saved()) {
                LOG.info("The {} settings that were saved in the console override the configured ones", group.name());
            }
        }
    }

    /** Sends later changes through this view of the same store, which in a cluster tells the other servers. */
    public void saveTo(Store store) throws IOException {
        all().forEach(group -> group.useStore(store));
        reload();
    }

    /** Loads what other servers of a cluster have changed, and says whether there was anything. */
    public boolean reload() throws IOException {
        boolean changed = false;
        for (RuntimeSetting<?, ?> group : all()) {
            changed |= group.reload();
        }
        return changed;
    }

    public double sampleOf(String domain) {
        return sampling.latest()
                .checked()
                .applyAsDouble(ServiceKey.parse(domain).name());
    }
}

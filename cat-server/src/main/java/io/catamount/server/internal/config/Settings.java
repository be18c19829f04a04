package io.catamount.server.internal.config;

import static java.util.Objects.requireNonNull;

import io.catamount.common.internal.mask.Masker;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.retention.RetentionPolicy;
import io.catamount.remoting.receiver.ReceiverLimits;
import io.catamount.remoting.schema.ClientSettings;
import java.net.InetSocketAddress;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A checked value for every {@link Setting}. Immutable. */
public final class Settings {
    private final Map<String, Object> values;

    Settings(Map<String, Object> values) {
        this.values = Map.copyOf(values);
    }

    @SuppressWarnings("unchecked") // Each value was made by its setting's parser.
    public <T> T get(Setting<T> setting) {
        return (T) requireNonNull(values.get(setting.name()));
    }

    public RetentionPolicy retention() {
        return new RetentionPolicy(
                get(Setting.TRACE_RETENTION),
                Collections.min(List.of(get(Setting.MINUTE_RETENTION), get(Setting.REPORT_RETENTION))),
                get(Setting.REPORT_RETENTION),
                get(Setting.DISK_CAP),
                get(Setting.SLOW_TRACE));
    }

    public ReportLimits reportLimits() {
        return new ReportLimits(
                get(Setting.MAX_DOMAINS),
                get(Setting.MAX_TYPES),
                get(Setting.MAX_NAMES),
                get(Setting.MAX_HOSTS),
                ReportLimits.defaults().sliceHeapBytes());
    }

    public Masker masker() {
        return get(Setting.MASK) ? Masker.standard(get(Setting.MASK_KEYS), get(Setting.MASK_PATTERN)) : Masker.NONE;
    }

    public NameRules nameRules() {
        return new NameRules(get(Setting.FOLD_NAMES), get(Setting.NAME_PATTERNS));
    }

    /** What a V1 client is told. An advertised address with no port takes the one given. */
    public ClientSettings forClient(double sample, int port) {
        ClientSettings.Builder settings = ClientSettings.newBuilder().setSample(sample);
        for (InetSocketAddress server : get(Setting.ADVERTISE)) {
            settings.addServers(server.getHostString() + ":" + (server.getPort() == 0 ? port : server.getPort()));
        }
        return settings.build();
    }

    public ReceiverLimits receiverLimits() {
        return new ReceiverLimits(
                Math.toIntExact(get(Setting.MAX_FRAME)), get(Setting.MAX_CONNECTIONS), get(Setting.IDLE_TIMEOUT));
    }
}

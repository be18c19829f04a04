package io.catamount.client.internal.settings;

import io.catamount.client.internal.peer.OwnHosts;
import io.catamount.client.internal.safety.SafeText;
import io.catamount.common.mask.Masker;
import io.catamount.common.message.ServiceKey;
import io.catamount.remoting.rpc.RemotingOptions;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.File;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A client's checked settings: from the builder, else system properties, else variables, else the defaults. Immutable. */
public final class ClientOptions {
    private static final long MAX_DEFAULT_MEMORY = 64 << 20;

    private final Map<String, String> given;

    public final ServiceKey service;
    public final String version;
    public final String address;
    public final List<ServerAddress> servers;
    public final String ingestToken;
    public final long memoryBytes;
    /** NaN leaves the sample to the server. */
    public final double sample;

    public final long slowNanos;
    public final boolean profile;
    public final Duration closeTimeout;
    public final RemotingOptions remoting;
    public final Masker masker;
    public final OwnHosts ownHosts;
    public final @Nullable Path limitsFile;

    /** Throws an {@link IllegalArgumentException} that names a setting that is wrong. */
    public ClientOptions(Map<String, String> fromBuilder, boolean savesLimitsByDefault) {
        given = new HashMap<>(fromBuilder);
        String domain = text("domain", "");
        if (domain.isEmpty()) {
            throw new IllegalArgumentException("no domain is set; give one, or set cat.domain or CAT_DOMAIN");
        }
        String podNamespace = OwnHosts.namespaceOfThisPod();
        service = new ServiceKey(domain, text("environment", ""), text("namespace", podNamespace));
        version = text("service-version", "");
        address = text("address", "");
        servers = ServerAddress.parseAll(text("servers", "127.0.0.1:2280"));
        ingestToken = text("ingest-token", "");
        long defaultBytes = Math.min(MAX_DEFAULT_MEMORY, Runtime.getRuntime().maxMemory() / 8);
        memoryBytes = (long) (number("memory-mb", (double) defaultBytes / (1 << 20), 1, 4_096) * (1 << 20));
        sample = number("client-sample", Double.NaN, 0, 1);
        slowNanos = (long) (number("slow-millis", 1_000, 1, 1e9) * 1e6);
        profile = flag("profile", true);
        closeTimeout = Duration.ofMillis((long) number("close-millis", 3_000, 0, 1e9));
        remoting = RemotingOptions.DEFAULT.withTls(tls());
        masker = flag("mask", true)
                ? Masker.standard(Arrays.asList(text("mask-keys", "").split(",", -1)), Collections.emptyList())
                : Masker.NONE;
        ownHosts = new OwnHosts(text("own-hosts", ""), podNamespace);
        String file =
                text("limits-file", savesLimitsByDefault ? defaultLimitsFile(service.toString(), servers) : "off");
        limitsFile = file.equals("off") ? null : Paths.get(file);
    }

    /** In the user's home, where no other user can plant rules, and with its own name for each set of servers. */
    private static String defaultLimitsFile(String domain, List<ServerAddress> servers) {
        String name = SafeText.cut(domain, 64).replaceAll("[^\\w.-]", "_") + "-"
                + Integer.toHexString((domain + servers).hashCode());
        return System.getProperty("user.home") + "/.catamount/" + name + ".limits";
    }

    private @Nullable SslContext tls() {
        String trust = text("tls-trust", "");
        boolean on = flag("tls", !trust.isEmpty());
        try {
            return !on
                    ? null
                    : SslContextBuilder.forClient()
                            .sslProvider(SslProvider.JDK)
                            .endpointIdentificationAlgorithm("HTTPS")
                            .trustManager(trust.isEmpty() ? null : new File(trust))
                            .build();
        } catch (SSLException | IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    (trust.isEmpty() ? "tls" : "tls-trust") + " cannot be used: " + e.getMessage(), e);
        }
    }

    private String text(String name, String fallback) {
        String variable = "CAT_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
        return Stream.of(given.get(name), System.getProperty("cat." + name), System.getenv(variable))
                .filter(value -> value != null && !value.trim().isEmpty())
                .map(String::trim)
                .findFirst()
                .orElse(fallback);
    }

    private boolean flag(String name, boolean fallback) {
        String text = text(name, Boolean.toString(fallback)).toLowerCase(Locale.ROOT);
        if (!text.equals("true") && !text.equals("false")) {
            throw new IllegalArgumentException(name + " must be true or false, not \"" + text + "\"");
        }
        return text.equals("true");
    }

    private double number(String name, double fallback, double min, double max) {
        String text = text(name, "");
        if (text.isEmpty()) {
            return fallback;
        }
        double value = text.matches("\\d*\\.?\\d+([eE]-?\\d+)?") ? Double.parseDouble(text) : -1;
        if (value < min || value > max) {
            throw new IllegalArgumentException(
                    name + " must be a number from " + (long) min + " to " + (long) max + ", not \"" + text + "\"");
        }
        return value;
    }
}

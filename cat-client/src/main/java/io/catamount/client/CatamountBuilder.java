package io.catamount.client;

import io.catamount.client.internal.bridge.SimulatedProcess;
import io.catamount.client.internal.report.Reporter;
import io.catamount.client.internal.settings.ClientOptions;
import io.catamount.client.internal.trace.ClientIdentity;
import io.catamount.client.internal.trace.Tracer;
import io.catamount.common.time.Clock;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link Catamount}. Each is also a system property and a variable: {@code ingestToken} is
 * {@code cat.ingest-token} and {@code CAT_INGEST_TOKEN}.
 */
public final class CatamountBuilder extends PackageAccess {

    private final Map<String, String> given = new HashMap<>();

    CatamountBuilder() {}

    /** The application's name. Required. */
    public CatamountBuilder domain(String value) {
        return set("domain", value);
    }

    /** Such as {@code production} or {@code staging}. No figure mixes two environments. By default none. */
    public CatamountBuilder environment(String value) {
        return set("environment", value);
    }

    /** Tells it from another team's application of the same name. By default its pod's namespace, or none. */
    public CatamountBuilder namespace(String value) {
        return set("namespace", value);
    }

    /** The application's version, which its instances and traces show. */
    public CatamountBuilder version(String value) {
        return set("service-version", value);
    }

    /** One or more {@code host:port}, separated by commas, best first. By default {@code 127.0.0.1:2280}. */
    public CatamountBuilder servers(String value) {
        return set("servers", value);
    }

    /** What reports call this instance. By default, an IP address of this machine. */
    public CatamountBuilder address(String value) {
        return set("address", value);
    }

    /** Needed if the server has one. */
    public CatamountBuilder ingestToken(String value) {
        return set("ingest-token", value);
    }

    /** Connects by TLS, trusting what the JVM trusts. */
    public CatamountBuilder tls(boolean value) {
        return set("tls", value);
    }

    /** Connects by TLS, trusting only the certificates in this PEM file. */
    public CatamountBuilder tlsTrust(Path file) {
        return set("tls-trust", file);
    }

    /** The share of trees to send whole, from 0 to 1. By default the server decides. */
    public CatamountBuilder clientSample(double value) {
        return set("client-sample", value);
    }

    /** A tree this slow is sent whole whatever the sample. 1000 by default. */
    public CatamountBuilder slowMillis(long value) {
        return set("slow-millis", value);
    }

    /** Whether the stacks of slow requests, and of a few others, are sampled. They are by default. */
    public CatamountBuilder profile(boolean value) {
        return set("profile", value);
    }

    /** The most heap that waiting data may take. By default an eighth of the heap, and at most 64. */
    public CatamountBuilder memoryMb(int value) {
        return set("memory-mb", value);
    }

    /** How long closing, or the JVM's exit, waits for the server. 3000 by default. */
    public CatamountBuilder closeMillis(long value) {
        return set("close-millis", value);
    }

    /** Whether passwords, tokens and card numbers are masked before they leave the process. They are by default. */
    public CatamountBuilder mask(boolean value) {
        return set("mask", value);
    }

    /** More endings of keys whose values are masked, separated by commas. */
    public CatamountBuilder maskKeys(String value) {
        return set("mask-keys", value);
    }

    /**
     * More hosts that are the company's own, and so are told this service's name: domains such as {@code example.com},
     * addresses and networks, separated by commas. Private names and addresses are its own anyway.
     */
    public CatamountBuilder ownHosts(String value) {
        return set("own-hosts", value);
    }

    /** Where the server's last rules of flow control are kept, or {@code off}. By default in {@code ~/.catamount}. */
    public CatamountBuilder limitsFile(String path) {
        return set("limits-file", path);
    }

    /**
     * Starts its threads and returns, without waiting to connect.
     *
     * @throws IllegalArgumentException naming a setting that is wrong
     */
    public Catamount start() {
        return start(Clock.SYSTEM, null);
    }

    Catamount start(Clock clock, @Nullable SimulatedProcess process) {
        ClientOptions options = new ClientOptions(given, process == null);
        ClientIdentity identity = process == null
                ? ClientIdentity.ofThisProcess(options.service, options.version, options.address)
                : new ClientIdentity(options.service, options.version, process.hostName(), options.address);
        Tracer tracer = new Tracer(
                identity, options.memoryBytes, clock, options.masker, options.ownHosts, CallTransaction::new);
        tracer.sampleAt(Double.isNaN(options.sample) ? 1 : options.sample);
        Reporter reporter = new Reporter(options, tracer);
        if (process == null) {
            reporter.start();
        } else {
            reporter.startSending();
            process.setHeartbeatTrigger(() -> reporter.addHeartbeat(process.readings()));
        }
        return new Catamount(tracer, reporter);
    }

    private CatamountBuilder set(String name, @Nullable Object value) {
        if (value != null) {
            given.put(name, value.toString());
        }
        return this;
    }
}

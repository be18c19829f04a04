package io.catamount.testkit.engines;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.catamount.testkit.Certificates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The real servers that tests share, each started when it is first needed. A test is skipped if they are not installed. */
public final class SharedEngines {
    /** Kafka's port for SASL over TLS. */
    public static final int SECURE_PORT = Program.freePort();

    public static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

    private static final Map<String, StoreServer> STORES = new HashMap<>();
    private static @Nullable Kafka kafka;
    private static int topics;
    private static Certificates.@Nullable Pem certificate;

    private SharedEngines() {}

    public static void assumeInstalled() {
        assumeTrue(Program.areInstalled(), Program.VARIABLE + " names no folder; ./test.sh sets it");
    }

    public static synchronized StoreServer store(String kind) throws IOException {
        assumeInstalled();
        if (!STORES.containsKey(kind)) {
            STORES.put(
                    kind,
                    switch (kind) {
                        case "postgresql" -> new Postgres();
                        case "mysql" -> new MySql();
                        default -> new Redis();
                    });
        }
        return STORES.get(kind);
    }

    public static synchronized Kafka kafka() throws IOException {
        if (kafka == null) {
            String pem = Files.readString(certificate().chain());
            kafka = new Kafka(
                    SECURE_PORT,
                    Map.of(
                            "ssl.keystore.type",
                            "PEM",
                            "ssl.keystore.certificate.chain",
                            pem,
                            "ssl.keystore.key",
                            Files.readString(certificate().key()),
                            "sasl.enabled.mechanisms",
                            "PLAIN",
                            "listener.name.secure.plain.sasl.jaas.config",
                            LOGIN + "user_cat=\"s3cret\";"));
        }
        return kafka;
    }

    public static synchronized Certificates.Pem certificate() throws IOException {
        try {
            certificate = certificate != null
                    ? certificate
                    : Certificates.makePem(
                            Files.createTempDirectory(Path.of("target").toAbsolutePath(), "tls"), "ip:127.0.0.1");
            return certificate;
        } catch (InterruptedException | GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    public static synchronized String newTopic() {
        return "topic" + ++topics;
    }
}

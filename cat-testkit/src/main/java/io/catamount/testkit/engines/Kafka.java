package io.catamount.testkit.engines;

import java.io.IOException;
import java.io.StringReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** A broker and its controller, run from the class path, which must have Kafka's server and Logback. */
public final class Kafka extends Program {
    private static final String LOGGING = """
<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender"><encoder><pattern>%level %msg%n</pattern></encoder></appender>
  <logger name="kafka.server.KafkaRaftServer" level="INFO"/>
  <root level="WARN"><appender-ref ref="out"/></root>
</configuration>""";

    /** With a port, there is also a listener named SECURE, which the extra properties must set up for SASL over TLS. */
    public Kafka(int securePort, Map<String, String> extra) throws IOException {
        String listeners = "PLAINTEXT://" + address() + (securePort == 0 ? "" : ",SECURE://127.0.0.1:" + securePort);
        Properties properties = new Properties();
        properties.load(new StringReader("""
process.roles=broker,controller
node.id=1
log.dirs=data
controller.quorum.voters=1@127.0.0.1:%d
controller.listener.names=CONTROLLER
listeners=%s,CONTROLLER://127.0.0.1:%1$d
advertised.listeners=%2$s
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SECURE:SASL_SSL
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
group.initial.rebalance.delay.ms=0
auto.create.topics.enable=false
log.cleaner.dedupe.buffer.size=2097152
num.io.threads=2
num.network.threads=1
""".formatted(freePort(), listeners)));
        properties.putAll(extra);
        try (Writer out = Files.newBufferedWriter(folder.resolve("server.properties"))) {
            properties.store(out, null);
        }
        Files.writeString(folder.resolve("logback.xml"), LOGGING);
        initialise(
                java(
                        "kafka.tools.StorageTool",
                        "format",
                        "--cluster-id",
                        "Y2F0YW1vdW50LXRlc3RzMQ",
                        "--config",
                        "server.properties"),
                String.valueOf(getClass().getResource("/kafka/Kafka.class")));
        start();
    }

    public Kafka() throws IOException {
        this(0, Map.of());
    }

    private List<String> java(String... arguments) {
        return Stream.concat(
                        Stream.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-Xmx512m",
                                "-XX:+UseSerialGC",
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UnlockDiagnosticVMOptions",
                                "-XX:-BytecodeVerificationRemote",
                                "-Dlogback.configurationFile=" + folder.resolve("logback.xml"),
                                "-cp",
                                System.getProperty("java.class.path")),
                        Stream.of(arguments))
                .toList();
    }

    @Override
    protected List<String> command() {
        return java("kafka.Kafka", "server.properties");
    }

    @Override
    protected String readyLine() {
        return "Kafka Server started";
    }

    public String address() {
        return "127.0.0.1:" + port;
    }
}

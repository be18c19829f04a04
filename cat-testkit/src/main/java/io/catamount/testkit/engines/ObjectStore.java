package io.catamount.testkit.engines;

import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** SeaweedFS as an S3-compatible server, with one bucket. */
public final class ObjectStore extends Program {
    private static final String DOMAIN = "s3.test";
    private static final String IDENTITIES = """
{"identities": [
  {"name": "cat", "credentials": [{"accessKey": "cat", "secretKey": "s3cret"}], "actions": ["Admin", "Read", "List", "Write"]},
  {"name": "anonymous", "actions": ["Read", "List"]}]}""";

    private final List<String> command = new ArrayList<>(List.of(
            executable("weed"),
            "server",
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
            "-dir=.",
            "-s3",
            "-s3.config=identities.json",
            "-s3.port=" + port,
            "-s3.port.iceberg=0",
            "-s3.domainName=" + DOMAIN,
            "-master.volumeSizeLimitMB=256",
            "-master.raftHashicorp",
            "-master.electionTimeout=1s",
            "-volume.max=20",
            "-volume.preStopSeconds=0",
            "-master.telemetry=false"));
    private final int filerPort = freePort();

    public ObjectStore() throws IOException {
        Files.writeString(folder.resolve("identities.json"), IDENTITIES);
        command.add("-filer.port=" + filerPort);
        Stream.of(
                        "master.port",
                        "master.port.grpc",
                        "volume.port",
                        "volume.port.grpc",
                        "filer.port.grpc",
                        "s3.port.grpc")
                .forEach(name -> command.add("-" + name + "=" + freePort()));
        start();
        // To its filer, a bucket is a folder.
        Await.until(() -> new Api(filerPort, "").call("POST", "/buckets/traces/", ""), reply -> reply.status() < 300);
    }

    @Override
    protected List<String> command() {
        return command;
    }

    @Override
    protected String readyLine() {
        return "Start Seaweed S3 API Server";
    }

    public List<String> flags(String prefix) {
        return List.of(
                "--s3-url=http://127.0.0.1:" + port + "/traces/" + prefix,
                "--s3-access-key=cat",
                "--s3-secret-key=s3cret");
    }

    /** The same with the bucket in the host, which only a JVM with {@link #hostsOption} can find. */
    public List<String> virtualHostedFlags(String prefix) {
        return Stream.concat(
                        flags(prefix).stream().map(flag -> flag.replace("127.0.0.1", DOMAIN)),
                        Stream.of("--s3-addressing=virtual"))
                .toList();
    }

    /** Has a JVM look names up in a file and nowhere else. The file lacks the endpoint's own name, so only virtual hosting works. */
    public String hostsOption() throws IOException {
        return "-Djdk.net.hosts.file="
                + Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost traces." + DOMAIN + "\n");
    }

    public List<String> keys(String prefix) {
        return List.copyOf(sizes(prefix).keySet());
    }

    public long bytes(String prefix, String suffix) {
        return sizes(prefix).entrySet().stream()
                .filter(file -> file.getKey().endsWith(suffix))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    private Map<String, Long> sizes(String prefix) {
        return Pattern.compile("<Key>([^<]*)</Key>.*?<Size>(\\d+)<")
                .matcher(new Api(port, "")
                        .call("/traces?list-type=2&prefix=" + prefix)
                        .body())
                .results()
                .collect(Collectors.toMap(found -> found.group(1), found -> Long.valueOf(found.group(2))));
    }
}

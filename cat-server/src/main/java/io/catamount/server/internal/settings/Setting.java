package io.catamount.server.internal.settings;

import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.id.IdGenerator;
import io.catamount.common.internal.CidrRange;
import io.catamount.consumer.internal.log.PartitionLog;
import io.catamount.consumer.names.NamePattern;
import io.catamount.consumer.names.NameRules;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * One setting: the flag {@code --name}, the YAML key {@code name} and the variable {@code CAT_NAME}.
 *
 * @param fallback the default, as a user would type it
 * @param placeholder empty for a flag that takes no value
 * @param parser throws {@link IllegalArgumentException} saying what it expected
 */
public record Setting<T>(String name, String fallback, String placeholder, String help, Function<String, T> parser) {
    public static final Setting<Path> DATA_DIR =
            new Setting<>("data-dir", "data", "DIR", "Where traces and reports are kept.", ValueParsers::path);
    public static final Setting<Boolean> DEMO = new Setting<>(
            "demo",
            "false",
            "",
            "Runs as the demo, whose data directory is demo-data and is emptied at each start.",
            ValueParsers::yesOrNo);
    public static final Setting<InetAddress> HOST = new Setting<>(
            "host", "127.0.0.1", "ADDRESS", "The address to listen on; 0.0.0.0 for all.", ValueParsers::address);
    public static final Setting<Integer> PORT =
            new Setting<>("port", "2280", "PORT", "For clients; 0 picks a free one.", ValueParsers.whole(0, 65_535));
    public static final Setting<Integer> HTTP_PORT = new Setting<>(
            "http-port",
            "8080",
            "PORT",
            "For the console, the API and the router; 0 picks a free one.",
            ValueParsers.whole(0, 65_535));
    public static final Setting<Optional<Integer>> HTTPS_PORT = new Setting<>(
            "https-port",
            "",
            "PORT",
            "Where the console, the API and OTLP are once there is a tls-cert. By default 8443.",
            ValueParsers.optionalWhole(0, 65_535));
    public static final Setting<List<Integer>> OTLP_PORTS = new Setting<>(
            "otlp-ports",
            "",
            "PORT,...",
            "More ports for OTLP, such as 4317,4318. The HTTP port always takes it.",
            text -> ValueParsers.items(text).stream()
                    .map(ValueParsers.whole(1, 65_535))
                    .toList());
    public static final Setting<String> PUBLIC_URL = new Setting<>(
            "public-url", "", "URL", "Where people reach the console, for links in alerts.", ValueParsers::baseUrl);
    public static final Setting<List<InetSocketAddress>> ADVERTISE = new Setting<>(
            "advertise",
            "",
            "HOST[:PORT],...",
            "Where the router tells clients to send. By default, the address that they reached it on.",
            ValueParsers::endpoints);
    public static final Setting<String> ADMIN_TOKEN = new Setting<>(
            "admin-token",
            "",
            "TOKEN",
            "An administrator's bearer token. By default one is made and kept in the data directory.",
            ValueParsers::token);
    public static final Setting<String> INGEST_TOKEN = new Setting<>(
            "ingest-token",
            "",
            "TOKEN",
            "What Catamount's own clients and OTLP exporters must show. CAT's cannot, and need cat-networks.",
            ValueParsers::token);
    public static final Setting<List<CidrRange>> CAT_NETWORKS = new Setting<>(
            "cat-networks",
            "",
            "ADDRESS[/BITS],...",
            "Who may send by CAT's protocol. By default everybody, or nobody if there is an ingest-token.",
            text -> ValueParsers.items(text).stream().map(ValueParsers::network).toList());
    public static final Setting<Optional<Path>> TLS_CERT = new Setting<>(
            "tls-cert",
            "",
            "FILE",
            "A PEM certificate chain. With it, all but CAT's clients and the health checks must use TLS.",
            ValueParsers::optionalPath);
    public static final Setting<Optional<Path>> TLS_KEY = new Setting<>(
            "tls-key", "", "FILE", "The certificate's private key, as PKCS#8 PEM.", ValueParsers::optionalPath);
    public static final Setting<String> STORE_MODE = new Setting<>(
            "store-mode",
            "file",
            "file|db|redis",
            "Where reports, rules and users are stored.",
            ValueParsers.oneOf("file", "db", "redis"));
    public static final Setting<String> STORE_URL = new Setting<>(
            "store-url",
            "",
            "URL",
            "The database of store-mode db, as jdbc:postgresql://..., jdbc:mysql://... or jdbc:mariadb://..., or the Redis of store-mode redis, as redis://...",
            text -> text);
    public static final Setting<String> KAFKA = new Setting<>(
            "kafka",
            "",
            "HOST:PORT,...",
            "Makes this one server of a cluster, whose log is this Kafka.",
            ValueParsers::brokers);
    public static final Setting<String> KAFKA_TOPIC = new Setting<>(
            "kafka-topic",
            "catamount",
            "NAME",
            "The cluster's topic and consumer group.",
            ValueParsers.matching("[\\w.-]{1,200}", "letters, digits, dots, dashes and underscores"));
    public static final Setting<Boolean> KAFKA_NEW_TOPIC = new Setting<>(
            "kafka-new-topic",
            "false",
            "true|false",
            "Whether the store may leave the topic that it has used, for good.",
            ValueParsers::yesOrNo);
    public static final Setting<Integer> KAFKA_PARTITIONS = new Setting<>(
            "kafka-partitions",
            "12",
            "N",
            "How many partitions the topic is made with, and so how many servers can count.",
            ValueParsers.whole(1, PartitionLog.MAX_PARTITIONS));
    public static final Setting<Optional<Integer>> KAFKA_REPLICAS = new Setting<>(
            "kafka-replicas",
            "",
            "N",
            "How many copies the topic must have. By default, as many as Kafka is set up for, up to 3.",
            ValueParsers.optionalWhole(1, 9));
    public static final Setting<Optional<Path>> KAFKA_CONFIG = new Setting<>(
            "kafka-config",
            "",
            "FILE",
            "Properties for Kafka's clients, such as those of TLS and SASL.",
            ValueParsers::optionalPath);
    public static final Setting<String> S3_URL = new Setting<>(
            "s3-url",
            "",
            "URL",
            "Where a cluster keeps sealed traces: endpoint, bucket and any prefix.",
            ValueParsers.matching(
                    "https?://([A-Za-z0-9.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?/[\\w.-]+(/[\\w.-]+)*/?",
                    "a URL with the bucket in its path, such as https://s3.eu-west-1.amazonaws.com/traces/catamount"));
    public static final Setting<String> S3_REGION = new Setting<>(
            "s3-region",
            "us-east-1",
            "NAME",
            "The bucket's region.",
            ValueParsers.matching("[\\w-]+", "a region such as eu-west-1"));
    public static final Setting<String> S3_ACCESS_KEY =
            new Setting<>("s3-access-key", "", "KEY", "Who this server is to the bucket.", ValueParsers::token);
    public static final Setting<String> S3_SECRET_KEY =
            new Setting<>("s3-secret-key", "", "KEY", "That key's secret.", ValueParsers::token);
    public static final Setting<String> PEER_HOST = new Setting<>(
            "peer-host",
            "",
            "HOST",
            "How the cluster's other servers reach this one. By default host, or this machine's address.",
            ValueParsers.matching(
                    "[A-Za-z0-9.-]{1,253}|[\\p{XDigit}:]*:[\\p{XDigit}]*:[\\p{XDigit}:.]*",
                    "a host name or an address, with no port"));
    public static final Setting<Duration> DRAIN_TIME = new Setting<>(
            "drain-time",
            "5s",
            "TIME",
            "How long a server of a cluster goes on serving after it is told to stop.",
            ValueParsers.duration("0s", "10m"));
    public static final Setting<Optional<Integer>> SERVER_NODE = new Setting<>(
            "server-node",
            "",
            "N",
            "This server's number, which each of a cluster needs. Otherwise it is 0.",
            ValueParsers.optionalWhole(0, IdGenerator.MAX_NODE));
    public static final Setting<Double> SAMPLE =
            new Setting<>("sample", "1.0", "RATE", "The share of trees that clients send whole.", ValueParsers::rate);
    public static final Setting<Map<String, Double>> DOMAIN_SAMPLE = new Setting<>(
            "domain-sample", "", "DOMAIN=RATE,...", "The same, for single domains.", ValueParsers::ratesByDomain);
    public static final Setting<Long> DISK_CAP = new Setting<>(
            "disk-cap", "20GB", "SIZE", "The most that the data directory takes.", ValueParsers.size("16MB", "1000TB"));
    public static final Setting<Duration> TRACE_RETENTION = new Setting<>(
            "trace-retention", "7d", "TIME", "How long traces are kept.", ValueParsers.duration("1h", "3650d"));
    public static final Setting<Duration> MINUTE_RETENTION = new Setting<>(
            "minute-retention",
            "14d",
            "TIME",
            "How long reports are kept by the minute.",
            ValueParsers.duration("1h", "3650d"));
    public static final Setting<Duration> REPORT_RETENTION = new Setting<>(
            "report-retention",
            "90d",
            "TIME",
            "How long reports are kept by the hour, and so how late a tree may be.",
            ValueParsers.duration("2h", "3650d"));
    public static final Setting<Duration> SLOW_TRACE = new Setting<>(
            "slow-trace",
            "1s",
            "TIME",
            "Traces this slow outlive ordinary ones at the disk cap.",
            ValueParsers.duration("1ms", "1d"));
    public static final Setting<Duration> CHECKPOINT_INTERVAL = new Setting<>(
            "checkpoint-interval", "1m", "TIME", "How often reports are saved.", ValueParsers.duration("100ms", "1h"));
    public static final Setting<Long> MAX_FRAME = new Setting<>(
            "max-frame", "16MB", "SIZE", "The largest frame accepted.", ValueParsers.size("1KB", "128MB"));
    public static final Setting<Integer> MAX_CONNECTIONS = new Setting<>(
            "max-connections", "20000", "N", "The most clients at once.", ValueParsers.whole(1, 1_000_000));
    public static final Setting<Duration> IDLE_TIMEOUT = new Setting<>(
            "idle-timeout",
            "30m",
            "TIME",
            "A connection this long silent is closed.",
            ValueParsers.duration("1s", "30d"));
    public static final Setting<Integer> MAX_DOMAINS = new Setting<>(
            "max-domains",
            "10000",
            "N",
            "The domains that get reports of their own.",
            ValueParsers.whole(1, 1_000_000));
    public static final Setting<Integer> MAX_TYPES = new Setting<>(
            "max-types", "1000", "N", "The types that get rows, for each domain.", ValueParsers.whole(2, 1_000_000));
    public static final Setting<Integer> MAX_NAMES = new Setting<>(
            "max-names", "10000", "N", "The names that get rows, for each type.", ValueParsers.whole(2, 1_000_000));
    public static final Setting<Integer> MAX_HOSTS = new Setting<>(
            "max-hosts", "2000", "N", "The hosts that get rows, for each name.", ValueParsers.whole(2, 1_000_000));

    public static final Setting<Set<NameRules.BuiltIn>> FOLD_NAMES = new Setting<>(
            "fold-names",
            "paths,sql",
            "paths,sql|off",
            "Which ids are folded out of names.",
            RuleSettingParsers::builtInRules);
    public static final Setting<List<NamePattern>> NAME_PATTERNS = new Setting<>(
            "name-patterns",
            "",
            "TYPE=PATTERN,...",
            "Names to report as one, such as URL=/user/{login}/*.",
            RuleSettingParsers::namePatterns);
    public static final Setting<SlowThresholds> SLOW_CALLS = new Setting<>(
            "slow-calls",
            "",
            "[DOMAIN/]KIND=TIME,...",
            "When a url, sql, call, service or cache is a problem.",
            RuleSettingParsers::slowThresholds);
    public static final Setting<Boolean> MASK = new Setting<>(
            "mask",
            "true",
            "true|false",
            "Whether passwords, tokens and card numbers are masked before they are stored.",
            ValueParsers::yesOrNo);
    public static final Setting<List<String>> MASK_KEYS = new Setting<>(
            "mask-keys", "", "KEY,...", "More endings of keys whose values are masked.", ValueParsers::items);
    public static final Setting<List<Pattern>> MASK_PATTERN = new Setting<>(
            "mask-pattern",
            "",
            "REGEX",
            "More text to mask, such as \\d{3}-\\d{2}-\\d{4}.",
            RuleSettingParsers::maskPattern);
    public static final Setting<Optional<Path>> PLUGINS = new Setting<>(
            "plugins",
            "",
            "DIR",
            "Where the jars of your own analyzers are. By default, plugins/ beside bin/.",
            ValueParsers::optionalPath);

    public static final List<Setting<?>> ALL = List.of(
            DATA_DIR,
            DEMO,
            HOST,
            PORT,
            HTTP_PORT,
            HTTPS_PORT,
            OTLP_PORTS,
            PUBLIC_URL,
            ADVERTISE,
            ADMIN_TOKEN,
            INGEST_TOKEN,
            CAT_NETWORKS,
            TLS_CERT,
            TLS_KEY,
            STORE_MODE,
            STORE_URL,
            KAFKA,
            KAFKA_TOPIC,
            KAFKA_NEW_TOPIC,
            KAFKA_PARTITIONS,
            KAFKA_REPLICAS,
            KAFKA_CONFIG,
            S3_URL,
            S3_REGION,
            S3_ACCESS_KEY,
            S3_SECRET_KEY,
            PEER_HOST,
            DRAIN_TIME,
            SERVER_NODE,
            SAMPLE,
            DOMAIN_SAMPLE,
            DISK_CAP,
            TRACE_RETENTION,
            MINUTE_RETENTION,
            REPORT_RETENTION,
            SLOW_TRACE,
            CHECKPOINT_INTERVAL,
            MAX_FRAME,
            MAX_CONNECTIONS,
            IDLE_TIMEOUT,
            MAX_DOMAINS,
            MAX_TYPES,
            MAX_NAMES,
            MAX_HOSTS,
            FOLD_NAMES,
            NAME_PATTERNS,
            SLOW_CALLS,
            MASK,
            MASK_KEYS,
            MASK_PATTERN,
            PLUGINS);

    /** Those that a file may give as a list or a map. */
    static final List<Setting<?>> PLURAL = List.of(
            ADVERTISE,
            CAT_NETWORKS,
            KAFKA,
            DOMAIN_SAMPLE,
            FOLD_NAMES,
            NAME_PATTERNS,
            SLOW_CALLS,
            OTLP_PORTS,
            MASK_KEYS);

    public String flag() {
        return "--" + name;
    }

    public String variable() {
        return "CAT_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}

package io.catamount.server.internal.settings;

import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.id.IdGenerator;
import io.catamount.common.internal.CidrRange;
import io.catamount.consumer.internal.log.partition.PartitionLog;
import io.catamount.consumer.names.NamePattern;
import io.catamount.consumer.names.NameRules;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One setting: the flag {@code --name}, the YAML key {@code name} and the variable {@code CAT_NAME}.
 *
 * @param fallback the default, as a user would type it
 * @param placeholder empty for a flag that takes no value
 * @param parser throws {@link IllegalArgumentException} saying what it expected
 */
public record Setting<T>(String name, String fallback, String placeholder, String help, Function<String, T> parser) {
    /** Filled while the class is initialized, in the order that {@code --help} shows. */
    private static final List<Setting<?>> DECLARED = new ArrayList<>();

    public static final Setting<Path> DATA_DIR =
            declare("data-dir", "data", "DIR", "Where traces and reports are kept.", ValueParsers::path);
    public static final Setting<Boolean> DEMO = declare(
            "demo",
            "false",
            "",
            "Runs as the demo, whose data directory is demo-data and is emptied at each start.",
            ValueParsers::yesOrNo);
    public static final Setting<InetAddress> HOST = declare(
            "host", "127.0.0.1", "ADDRESS", "The address to listen on; 0.0.0.0 for all.", ValueParsers::address);
    public static final Setting<Integer> PORT =
            declare("port", "2280", "PORT", "For clients; 0 picks a free one.", ValueParsers.whole(0, 65_535));
    public static final Setting<Integer> HTTP_PORT = declare(
            "http-port",
            "8080",
            "PORT",
            "For the console, the API and the router; 0 picks a free one.",
            ValueParsers.whole(0, 65_535));
    public static final Setting<Optional<Integer>> HTTPS_PORT = declare(
            "https-port",
            "",
            "PORT",
            "Where the console, the API and OTLP are once there is a tls-cert. By default 8443.",
            ValueParsers.optionalWhole(0, 65_535));
    public static final Setting<List<Integer>> OTLP_PORTS = declare(
            "otlp-ports",
            "",
            "PORT,...",
            "More ports for OTLP, such as 4317,4318. The HTTP port always takes it.",
            text -> ValueParsers.items(text).stream()
                    .map(ValueParsers.whole(1, 65_535))
                    .toList());
    public static final Setting<String> PUBLIC_URL = declare(
            "public-url", "", "URL", "Where people reach the console, for links in alerts.", ValueParsers::baseUrl);
    public static final Setting<List<InetSocketAddress>> ADVERTISE = declare(
            "advertise",
            "",
            "HOST[:PORT],...",
            "Where the router tells clients to send. By default, the address that they reached it on.",
            ValueParsers::endpoints);
    public static final Setting<String> ADMIN_TOKEN = declare(
            "admin-token",
            "",
            "TOKEN",
            "An administrator's bearer token. By default one is made and kept in the data directory.",
            ValueParsers::token);
    public static final Setting<String> INGEST_TOKEN = declare(
            "ingest-token",
            "",
            "TOKEN",
            "What Catamount's own clients and OTLP exporters must show. CAT's cannot, and need cat-networks.",
            ValueParsers::token);
    public static final Setting<List<CidrRange>> CAT_NETWORKS = declare(
            "cat-networks",
            "",
            "ADDRESS[/BITS],...",
            "Who may send by CAT's protocol. By default everybody, or nobody if there is an ingest-token.",
            text -> ValueParsers.items(text).stream().map(ValueParsers::network).toList());
    public static final Setting<Optional<Path>> TLS_CERT = declare(
            "tls-cert",
            "",
            "FILE",
            "A PEM certificate chain. With it, all but CAT's clients and the health checks must use TLS.",
            ValueParsers::optionalPath);
    public static final Setting<Optional<Path>> TLS_KEY = declare(
            "tls-key",
            "",
            "FILE",
            "The certificate's private key, RSA or EC, as unencrypted PEM.",
            ValueParsers::optionalPath);
    public static final Setting<List<String>> SECRET_KEY = declare(
            "secret-key",
            "",
            "KEY,...",
            "Encrypts senders' secrets. Later keys only decrypt. By default one is kept in the data directory.",
            ValueParsers::secretKeys);
    public static final Setting<List<CidrRange>> TRUSTED_PROXIES = declare(
            "trusted-proxies",
            "",
            "ADDRESS[/BITS],...",
            "Whose X-Forwarded-For is believed.",
            text -> ValueParsers.items(text).stream().map(ValueParsers::network).toList());
    public static final Setting<String> OIDC_ISSUER = declare(
            "oidc-issuer",
            "",
            "URL",
            "Turns on sign-in through this OpenID Connect provider.",
            ValueParsers.matching(
                    "https://[^\\s?#]+|http://(localhost|127\\.0\\.0\\.1)(:\\d+)?(/[^\\s?#]*)?",
                    "the issuer's URL, with https"));
    public static final Setting<String> OIDC_CLIENT_ID =
            declare("oidc-client-id", "", "ID", "What the provider calls this server.", String::strip);
    public static final Setting<String> OIDC_CLIENT_SECRET =
            declare("oidc-client-secret", "", "SECRET", "Its secret, unless it is a public client.", String::strip);
    public static final Setting<String> OIDC_GROUPS_CLAIM = declare(
            "oidc-groups-claim",
            "groups",
            "NAME",
            "The claim with a user's groups. Dots lead into an object.",
            String::strip);
    public static final Setting<String> LDAP_URL = declare(
            "ldap-url",
            "",
            "URL",
            "Turns on sign-in through this directory. ldap:// uses StartTLS, except on loopback.",
            ValueParsers.matching(
                    "ldaps?://([A-Za-z0-9.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?/?",
                    "a URL such as ldaps://ldap.example.com"));
    public static final Setting<String> LDAP_BIND_DN =
            declare("ldap-bind-dn", "", "DN", "Who searches the directory. By default nobody is named.", String::strip);
    public static final Setting<String> LDAP_BIND_PASSWORD =
            declare("ldap-bind-password", "", "SECRET", "Their password.", String::strip);
    public static final Setting<String> LDAP_USER_BASE =
            declare("ldap-user-base", "", "DN", "Under which the users are.", String::strip);
    public static final Setting<String> LDAP_USER_FILTER = declare(
            "ldap-user-filter",
            "(|(uid={user})(sAMAccountName={user}))",
            "FILTER",
            "Finds the user who signs in.",
            ValueParsers.matching("\\(.*\\{user}.*\\)", "a filter with {user} in it"));
    public static final Setting<String> LDAP_GROUP_BASE = declare(
            "ldap-group-base",
            "",
            "DN",
            "Under which the groups are. By default they are read from a user's memberOf.",
            String::strip);
    public static final Setting<Optional<Path>> PROVIDER_CA = declare(
            "provider-ca",
            "",
            "FILE",
            "A PEM file of the only certificates to trust for either provider. By default the JVM's.",
            ValueParsers::optionalPath);
    public static final Setting<Map<String, String>> GROUP_ROLES = declare(
            "group-roles",
            "",
            "GROUP=ROLE,...",
            "A provider's groups, or * for anybody, each with viewer, editor, team-admin or admin.",
            ValueParsers::rolesByGroup);
    public static final Setting<Duration> PROVIDER_SESSION = declare(
            "provider-session",
            "8h",
            "TIME",
            "How long a sign-in through a provider lasts, and so the access of somebody whom it removes.",
            ValueParsers.duration("1m", "30d"));

    public static final Setting<String> STORE_MODE = declare(
            "store-mode",
            "file",
            "file|db|redis",
            "Where reports, rules and users are stored.",
            ValueParsers.oneOf("file", "db", "redis"));
    public static final Setting<String> STORE_URL = declare(
            "store-url",
            "",
            "URL",
            "The database of store-mode db, as jdbc:postgresql://..., jdbc:mysql://... or jdbc:mariadb://..., or the Redis of store-mode redis, as redis://...",
            text -> text);
    public static final Setting<String> KAFKA = declare(
            "kafka",
            "",
            "HOST:PORT,...",
            "Makes this one server of a cluster, whose log is this Kafka.",
            ValueParsers::brokers);
    public static final Setting<String> KAFKA_TOPIC = declare(
            "kafka-topic",
            "catamount",
            "NAME",
            "The cluster's topic and consumer group.",
            ValueParsers.matching("[\\w.-]{1,200}", "letters, digits, dots, dashes and underscores"));
    public static final Setting<Boolean> KAFKA_NEW_TOPIC = declare(
            "kafka-new-topic",
            "false",
            "true|false",
            "Whether the store may leave the topic that it has used, for good.",
            ValueParsers::yesOrNo);
    public static final Setting<Integer> KAFKA_PARTITIONS = declare(
            "kafka-partitions",
            "12",
            "N",
            "How many partitions the topic is made with, and so how many servers can count.",
            ValueParsers.whole(1, PartitionLog.MAX_PARTITIONS));
    public static final Setting<Optional<Integer>> KAFKA_REPLICAS = declare(
            "kafka-replicas",
            "",
            "N",
            "How many copies the topic must have. By default, as many as Kafka is set up for, up to 3.",
            ValueParsers.optionalWhole(1, 9));
    public static final Setting<Optional<Path>> KAFKA_CONFIG = declare(
            "kafka-config",
            "",
            "FILE",
            "Properties for Kafka's clients, such as those of TLS and SASL.",
            ValueParsers::optionalPath);
    public static final Setting<String> S3_URL = declare(
            "s3-url",
            "",
            "URL",
            "Where a cluster keeps sealed traces: endpoint, bucket and any prefix.",
            ValueParsers.matching(
                    "https?://([A-Za-z0-9.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?/[\\w.-]+(/[\\w.-]+)*/?",
                    "a URL with the bucket in its path, such as https://s3.eu-west-1.amazonaws.com/traces/catamount"));
    public static final Setting<String> S3_REGION = declare(
            "s3-region",
            "us-east-1",
            "NAME",
            "The bucket's region.",
            ValueParsers.matching("[\\w-]+", "a region such as eu-west-1"));
    public static final Setting<String> S3_ADDRESSING = declare(
            "s3-addressing",
            "auto",
            "auto|path|virtual",
            "Whether requests name the bucket in their path or their host.",
            ValueParsers.oneOf("auto", "path", "virtual"));
    public static final Setting<String> S3_CREDENTIALS = declare(
            "s3-credentials",
            "keys",
            "keys|role",
            "Whether the bucket is opened with the two keys, or with the role of this pod or task.",
            ValueParsers.oneOf("keys", "role"));
    public static final Setting<String> S3_ACCESS_KEY =
            declare("s3-access-key", "", "KEY", "Who this server is to the bucket.", ValueParsers::token);
    public static final Setting<String> S3_SECRET_KEY =
            declare("s3-secret-key", "", "KEY", "That key's secret.", ValueParsers::token);
    public static final Setting<Optional<Long>> S3_CAP = declare(
            "s3-cap",
            "",
            "SIZE",
            "The most that traces take in the bucket. Past it, ordinary ones go before failed and slow ones.",
            text -> text.isEmpty()
                    ? Optional.empty()
                    : Optional.of(ValueParsers.size("1MB", "100000TB").apply(text)));
    public static final Setting<String> PEER_HOST = declare(
            "peer-host",
            "",
            "HOST",
            "How the cluster's other servers reach this one. By default host, or this machine's address.",
            ValueParsers.matching(
                    "[A-Za-z0-9.-]{1,253}|[\\p{XDigit}:]*:[\\p{XDigit}]*:[\\p{XDigit}:.]*",
                    "a host name or an address, with no port"));
    public static final Setting<Duration> DRAIN_TIME = declare(
            "drain-time",
            "5s",
            "TIME",
            "How long a server of a cluster goes on serving after it is told to stop.",
            ValueParsers.duration("0s", "10m"));
    public static final Setting<Optional<Integer>> SERVER_NODE = declare(
            "server-node",
            "",
            "N",
            "This server's number, which each of a cluster needs. Otherwise it is 0.",
            ValueParsers.optionalWhole(0, IdGenerator.MAX_NODE));
    public static final Setting<Double> SAMPLE =
            declare("sample", "1.0", "RATE", "The share of trees that clients send whole.", ValueParsers::rate);
    public static final Setting<Map<String, Double>> DOMAIN_SAMPLE = declare(
            "domain-sample", "", "DOMAIN=RATE,...", "The same, for single domains.", ValueParsers::ratesByDomain);
    public static final Setting<Long> DISK_CAP = declare(
            "disk-cap", "20GB", "SIZE", "The most that the data directory takes.", ValueParsers.size("16MB", "1000TB"));
    public static final Setting<Duration> TRACE_RETENTION =
            declare("trace-retention", "7d", "TIME", "How long traces are kept.", ValueParsers.duration("1h", "3650d"));
    public static final Setting<Duration> MINUTE_RETENTION = declare(
            "minute-retention",
            "14d",
            "TIME",
            "How long reports are kept by the minute.",
            ValueParsers.duration("1h", "3650d"));
    public static final Setting<Duration> REPORT_RETENTION = declare(
            "report-retention",
            "90d",
            "TIME",
            "How long reports are kept by the hour, and so how late a tree may be.",
            ValueParsers.duration("2h", "3650d"));
    public static final Setting<Duration> SLOW_TRACE = declare(
            "slow-trace",
            "1s",
            "TIME",
            "Traces this slow outlive ordinary ones at the disk cap.",
            ValueParsers.duration("1ms", "1d"));
    public static final Setting<Duration> CHECKPOINT_INTERVAL = declare(
            "checkpoint-interval", "1m", "TIME", "How often reports are saved.", ValueParsers.duration("100ms", "1h"));
    public static final Setting<Long> MAX_FRAME =
            declare("max-frame", "16MB", "SIZE", "The largest frame accepted.", ValueParsers.size("1KB", "128MB"));
    public static final Setting<Integer> MAX_CONNECTIONS =
            declare("max-connections", "20000", "N", "The most clients at once.", ValueParsers.whole(1, 1_000_000));
    public static final Setting<Duration> IDLE_TIMEOUT = declare(
            "idle-timeout",
            "30m",
            "TIME",
            "A connection this long silent is closed.",
            ValueParsers.duration("1s", "30d"));
    public static final Setting<Integer> MAX_DOMAINS = declare(
            "max-domains",
            "10000",
            "N",
            "The domains that get reports of their own.",
            ValueParsers.whole(1, 1_000_000));
    public static final Setting<Integer> MAX_TYPES = declare(
            "max-types", "1000", "N", "The types that get rows, for each domain.", ValueParsers.whole(2, 1_000_000));
    public static final Setting<Integer> MAX_NAMES = declare(
            "max-names", "10000", "N", "The names that get rows, for each type.", ValueParsers.whole(2, 1_000_000));
    public static final Setting<Integer> MAX_HOSTS = declare(
            "max-hosts", "2000", "N", "The hosts that get rows, for each name.", ValueParsers.whole(2, 1_000_000));

    public static final Setting<Set<NameRules.BuiltIn>> FOLD_NAMES = declare(
            "fold-names",
            "paths,sql",
            "paths,sql|off",
            "Which ids are folded out of names.",
            RuleSettingParsers::builtInRules);
    public static final Setting<List<NamePattern>> NAME_PATTERNS = declare(
            "name-patterns",
            "",
            "TYPE=PATTERN,...",
            "Names to report as one, such as URL=/user/{login}/*.",
            RuleSettingParsers::namePatterns);
    public static final Setting<SlowThresholds> SLOW_CALLS = declare(
            "slow-calls",
            "",
            "[DOMAIN/]KIND=TIME,...",
            "When a url, sql, call, service or cache is a problem.",
            RuleSettingParsers::slowThresholds);
    public static final Setting<Boolean> MASK = declare(
            "mask",
            "true",
            "true|false",
            "Whether passwords, tokens and card numbers are masked before they are stored.",
            ValueParsers::yesOrNo);
    public static final Setting<List<String>> MASK_KEYS =
            declare("mask-keys", "", "KEY,...", "More endings of keys whose values are masked.", ValueParsers::items);
    public static final Setting<List<Pattern>> MASK_PATTERN = declare(
            "mask-pattern",
            "",
            "REGEX",
            "More text to mask, such as \\d{3}-\\d{2}-\\d{4}.",
            RuleSettingParsers::maskPattern);
    public static final Setting<String> DEFAULT_ENVIRONMENT = declare(
            "default-environment",
            "",
            "NAME",
            "The environment that a name alone means. By default production, or prod.",
            String::strip);
    public static final Setting<EnvironmentMap> ENVIRONMENT_MAP = declare(
            "environment-map",
            "",
            "MATCH=ENV[/NAMESPACE],...",
            "Labels for the clients that give none, by domain or by network.",
            EnvironmentMap::parse);
    public static final Setting<Optional<Path>> PLUGINS = declare(
            "plugins",
            "",
            "DIR",
            "Where the jars of your own analyzers are. By default, plugins/ beside bin/.",
            ValueParsers::optionalPath);

    /** Each setting that is never shown, and the one that names a file to read it from. */
    static final Map<Setting<?>, Setting<Optional<Path>>> SECRET_FILES = Stream.<Setting<?>>of(
                    ADMIN_TOKEN,
                    INGEST_TOKEN,
                    SECRET_KEY,
                    OIDC_CLIENT_SECRET,
                    LDAP_BIND_PASSWORD,
                    STORE_URL,
                    S3_ACCESS_KEY,
                    S3_SECRET_KEY)
            .collect(Collectors.toUnmodifiableMap(
                    secret -> secret,
                    secret -> declare(
                            secret.name + "-file",
                            "",
                            "FILE",
                            "Has " + secret.name + ".",
                            ValueParsers::optionalPath)));

    public static final List<Setting<?>> ALL = List.copyOf(DECLARED);

    /** The settings that a file may give as a list or a map. */
    static final List<Setting<?>> PLURAL = List.of(
            ADVERTISE,
            CAT_NETWORKS,
            TRUSTED_PROXIES,
            GROUP_ROLES,
            SECRET_KEY,
            KAFKA,
            DOMAIN_SAMPLE,
            ENVIRONMENT_MAP,
            FOLD_NAMES,
            NAME_PATTERNS,
            SLOW_CALLS,
            OTLP_PORTS,
            MASK_KEYS);

    private static <T> Setting<T> declare(
            String name, String fallback, String placeholder, String help, Function<String, T> parser) {
        Setting<T> setting = new Setting<>(name, fallback, placeholder, help, parser);
        DECLARED.add(setting);
        return setting;
    }

    public String flag() {
        return "--" + name;
    }

    public String variable() {
        return "CAT_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}

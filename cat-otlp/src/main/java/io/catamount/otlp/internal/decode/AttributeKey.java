package io.catamount.otlp.internal.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The attributes that mean something to reports, each under its names in the semantic conventions, newest first. */
public enum AttributeKey {
    SAMPLE_SHARE("catamount.sample", "sampler.param"),
    ONE_IN("SampleRate"),
    DB_SYSTEM("db.system.name", "db.system"),
    DB_SUMMARY("db.query.summary"),
    DB_OPERATION("db.operation.name", "db.operation"),
    DB_COLLECTION("db.collection.name", "db.sql.table", "db.mongodb.collection"),
    DB_STATEMENT("db.query.text", "db.statement", "jdbc.query[0]"),
    DB_NAME("db.namespace", "db.name", "jdbc.datasource.name"),
    DB_CONNECTION("db.connection_string"),
    JDBC_ONLY("jdbc.datasource.driver", "jdbc.datasource.pool", "jdbc.row-count"),
    MESSAGING_SYSTEM("messaging.system"),
    DESTINATION(
            "messaging.destination.template",
            "messaging.destination.name",
            "messaging.destination",
            "messaging.source.name"),
    BATCH_SIZE("messaging.batch.message_count"),
    SPRING_LISTENER("spring.kafka.listener.id", "spring.rabbit.listener.id"),
    MESSAGING_OPERATION("messaging.operation.type", "messaging.operation"),
    RPC_SYSTEM("rpc.system.name", "rpc.system"),
    RPC_SERVICE("rpc.service"),
    RPC_METHOD("rpc.method"),
    HTTP_METHOD("http.request.method", "http.method"),
    HTTP_ROUTE("http.route"),
    HTTP_STATUS("http.response.status_code", "http.status_code"),
    SPRING_METHOD("method"),
    SPRING_URI("uri"),
    SPRING_STATUS("status"),
    SPRING_OUTCOME("outcome"),
    SPRING_EXCEPTION("exception"),
    SPRING_CLIENT("client.name"),
    USER_AGENT("user_agent.original", "http.user_agent"),
    URL_PATH("url.path", "http.target"),
    URL_TEMPLATE("url.template"),
    URL("url.full", "http.url"),
    PEER("service.peer.name", "peer.service"),
    ADDRESS("server.address", "net.peer.name", "network.peer.address", "net.peer.ip"),
    ERROR_TYPE("error.type"),
    EXCEPTION_TYPE("exception.type"),
    EXCEPTION_MESSAGE("exception.message"),
    EXCEPTION_STACK("exception.stacktrace");

    private static final int SLOTS = 512;
    /** A hash table with open addressing, so that a key's bytes are looked up where they lie. */
    private static final @Nullable Name[] NAMES = names();

    /** One of a key's names. The newest has the age 0. */
    @SuppressWarnings("ArrayRecordComponent") // They are never compared.
    record Name(byte[] bytes, AttributeKey key, int age) {}

    @SuppressWarnings("ImmutableEnumChecker") // It is made by List.of.
    private final List<String> names;

    AttributeKey(String... names) {
        this.names = List.of(names);
    }

    private static @Nullable Name[] names() {
        @Nullable Name[] table = new Name[SLOTS];
        for (AttributeKey key : values()) {
            for (String name : key.names) {
                byte[] bytes = name.getBytes(UTF_8);
                int slot = slotOf(bytes, 0, bytes.length);
                while (table[slot] != null) {
                    slot = (slot + 1) % SLOTS;
                }
                table[slot] = new Name(bytes, key, key.names.indexOf(name));
            }
        }
        return table;
    }

    private static int slotOf(byte[] bytes, int from, int to) {
        return ((to - from) * 31 + bytes[from] * 7 + bytes[to - 1] * 3 + bytes[(from + to) >>> 1]) & (SLOTS - 1);
    }

    static @Nullable Name lookUp(byte[] bytes, int from, int to) {
        for (int slot = slotOf(bytes, from, to); ; slot = (slot + 1) % SLOTS) {
            Name name = NAMES[slot];
            if (name == null || Arrays.equals(name.bytes, 0, name.bytes.length, bytes, from, to)) {
                return name;
            }
        }
    }
}

package io.catamount.otlp.internal.decode;

import java.util.List;

/** The attributes that mean something to reports, each under its names in the semantic conventions, newest first. */
public enum AttributeKey {
    SERVICE("service.name"),
    INSTANCE("k8s.pod.name", "host.name", "service.instance.id"),
    SAMPLE_SHARE("catamount.sample", "sampler.param"),
    ONE_IN("SampleRate"),
    DB_SYSTEM("db.system.name", "db.system"),
    DB_SUMMARY("db.query.summary"),
    DB_OPERATION("db.operation.name", "db.operation"),
    DB_COLLECTION("db.collection.name", "db.sql.table", "db.mongodb.collection"),
    DB_STATEMENT("db.query.text", "db.statement"),
    DB_NAME("db.namespace", "db.name"),
    DB_CONNECTION("db.connection_string"),
    MESSAGING_SYSTEM("messaging.system"),
    DESTINATION("messaging.destination.template", "messaging.destination.name", "messaging.destination"),
    MESSAGING_OPERATION("messaging.operation.type", "messaging.operation"),
    RPC_SYSTEM("rpc.system.name", "rpc.system"),
    RPC_SERVICE("rpc.service"),
    RPC_METHOD("rpc.method"),
    HTTP_METHOD("http.request.method", "http.method"),
    HTTP_ROUTE("http.route"),
    HTTP_STATUS("http.response.status_code", "http.status_code"),
    URL_TEMPLATE("url.template"),
    URL("url.full", "http.url"),
    PEER("service.peer.name", "peer.service"),
    ADDRESS("server.address", "net.peer.name", "network.peer.address", "net.peer.ip"),
    ERROR_TYPE("error.type"),
    EXCEPTION_TYPE("exception.type"),
    EXCEPTION_MESSAGE("exception.message"),
    EXCEPTION_STACK("exception.stacktrace");

    @SuppressWarnings("ImmutableEnumChecker") // It is made by List.of.
    final List<String> names;

    AttributeKey(String... names) {
        this.names = List.of(names);
    }
}

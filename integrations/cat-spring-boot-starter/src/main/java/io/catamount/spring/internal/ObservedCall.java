package io.catamount.spring.internal;

import static java.util.Objects.requireNonNullElse;

import io.catamount.client.Transaction;
import io.catamount.client.internal.bridge.RawCalls;
import io.catamount.client.internal.bridge.SqlNames;
import io.catamount.client.internal.peer.AppHeader;
import io.micrometer.common.KeyValue;
import io.micrometer.observation.Observation;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.RequestReplySenderContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMessage;

/** Reads an observation's key values, and gives its transaction the type and name that OpenTelemetry's agent would lead to. */
final class ObservedCall {
    private static final Set<String> FAILURES_OF_A_GRPC_SERVER =
            Set.of("UNKNOWN", "DEADLINE_EXCEEDED", "UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS");
    private static final String STATEMENT = "r2dbc.query[0]";

    final String type;
    final String name;
    private final Observation.Context context;
    private final @Nullable Kind kind;

    ObservedCall(Observation.Context context) {
        this.context = context;
        kind = context instanceof SenderContext<?> sender
                ? sender.getKind()
                : context instanceof ReceiverContext<?> receiver ? receiver.getKind() : null;
        String given = requireNonNullElse(context.getContextualName(), String.valueOf(context.getName()));
        if (isOf("io.r2dbc.")) {
            type = "SQL";
            name = SqlNames.of(value(given, STATEMENT), "");
        } else if (kind == Kind.PRODUCER || kind == Kind.CONSUMER) {
            type = kind == Kind.PRODUCER ? "MQ.send" : "MQ";
            name = isOf("org.springframework.amqp.")
                    ? RabbitMessages.destinationOf(context)
                    : value(given, "messaging.destination.name", "messaging.source.name");
        } else {
            type = kind == null ? "Internal" : kind == Kind.CLIENT ? "Call" : "Service";
            name = isGrpc() ? GrpcCalls.methodOf(context) : value(given, "spring.cloud.gateway.route.id");
        }
    }

    private boolean isOf(String library) {
        return context.getClass().getName().startsWith(library);
    }

    boolean isGrpc() {
        return isOf("io.micrometer.core.instrument.binder.grpc.");
    }

    boolean isCall() {
        return type.equals("Call");
    }

    /** Whether the other end may go on with the trace. */
    boolean isRemote() {
        return !type.equals("SQL");
    }

    /** Empty if the observation does not say. */
    String host() {
        return value(
                        context instanceof SenderContext<?> sender
                                ? requireNonNullElse(sender.getRemoteServiceAddress(), "")
                                : "",
                        "spring.cloud.gateway.route.uri",
                        "net.peer.name",
                        "server.address")
                .replaceAll("^[\\w+:-]+://([^/]*@)?|[/?].*", "");
    }

    void begin(Transaction call) {
        if (type.startsWith("MQ")) {
            RawCalls.queue(call, kind == Kind.PRODUCER);
        } else if (kind == Kind.CLIENT) {
            call.host(host());
        }
        if (type.equals("SQL") && context instanceof SenderContext<?> sender) {
            call.database(sender.getRemoteServiceName());
        }
    }

    void end(Transaction call) {
        call.name(name);
        // The other key values may hold a statement's parameters or a message's key.
        (kind == null ? context.getAllKeyValues() : context.getLowCardinalityKeyValues())
                .forEach(pair -> call.attribute(pair.getKey(), pair.getValue()));
        String grpc = value("OK", "grpc.status_code");
        String http = value("", "http.status_code");
        if (isCall() && isGrpc()) {
            call.peer(GrpcCalls.calleeOf(context));
        }
        if (http.matches("\\d{3}")) {
            RawCalls.httpMethod(call, value("", "http.method"));
            RawCalls.httpStatus(call, Integer.parseInt(http));
            if (context instanceof RequestReplySenderContext<?, ?> exchange
                    && exchange.getResponse() instanceof HttpMessage response) {
                response.getHeaders()
                        .getValuesAsList(AppHeader.NAME)
                        .forEach(named -> call.peer(AppHeader.decode(named)));
            }
        }
        if (context.getError() != null) {
            call.fail(context.getError());
        } else if (isCall() ? !grpc.equals("OK") : FAILURES_OF_A_GRPC_SERVER.contains(grpc)) {
            call.status(grpc);
        } else if (http.matches(isCall() ? "[45]\\d\\d" : "5\\d\\d")) {
            call.status(http);
        }
    }

    /** That of the first key that has one. */
    private String value(String otherwise, String... keys) {
        for (String key : keys) {
            KeyValue pair = context.getLowCardinalityKeyValue(key) != null
                    ? context.getLowCardinalityKeyValue(key)
                    : context.getHighCardinalityKeyValue(key);
            if (pair != null && !pair.getValue().isEmpty()) {
                return pair.getValue();
            }
        }
        return otherwise;
    }
}

package io.catamount.server.internal.reports;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cells write every field that {@link ReportFigures} declares, with its type, and no other. */
class ReportFiguresTest {
    private final Set<Method> declared = new HashSet<>();
    private final Set<Method> written = new HashSet<>();

    @Test
    void theDeclaredFieldsAreThoseThatTheCellsWrite(@TempDir Path data) throws IOException {
        try (TestServer server = new TestServer(data, NOW)) {
            sendSomethingForEveryField(server);
            for (JsonNode report : server.api().get("/api/v1/reports").path("reports")) {
                String name = report.path("name").asText();
                List<String> dimensions = report.path("dimensions")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList();
                JsonNode answer = server.api().get("/api/v1/reports/" + name + "?domain=shop&detail=true");
                assertThat(ReportFigures.of(name).isRecord()).as(name).isTrue();
                check(ReportFigures.of(name), answer.path("total"));
                answer.path("rows")
                        .forEach(row -> check(ReportFigures.of(name), ((ObjectNode) row).without(dimensions)));
            }
        }
        assertThat(written).containsExactlyInAnyOrderElementsOf(declared);
    }

    private static void sendSomethingForEveryField(TestServer server) throws IOException {
        Span.Builder send = Otlp.span(1, 3, 1, Span.SpanKind.SPAN_KIND_PRODUCER, "messaging.destination.name", "paid");
        Span.Builder handle =
                Otlp.span(1, 20, 3, Span.SpanKind.SPAN_KIND_CONSUMER, "messaging.destination.name", "paid");
        Span.Builder request =
                Otlp.url(1, 1, 0, "/sampled").addEvents(Span.Event.newBuilder().setName("exception"));
        Otlp.export(server, "shop", request.setTraceState("ot=th:8"), send, handle.setTraceState("ot=th:8"));
        Await.until(() -> server.api()
                .get("/api/v1/reports/dependency?domain=shop")
                .path("total")
                .has("queueWait"));
        Otlp.export(
                server,
                "metrics",
                Otlp.metrics(
                        Otlp.resource("shop"),
                        Otlp.histogram("size", "By", List.of(10.0), List.of(1L, 1L)),
                        Otlp.histogram("small", "By", List.of(10.0), List.of(1L, 0L))));
        Sender shop = new Sender("shop");
        Call query = transaction("SQL", "find", NOW, 200_000);
        server.deliver(
                shop,
                transaction("URL", "/pay", NOW, 500_000)
                        .status("500")
                        .with(
                                query,
                                query,
                                transaction("Call", "reserve", NOW, 900).with(event("Call.app", "stock", NOW)),
                                event("Error", "Boom", NOW).status("ERROR").data("Boom: no\n\tat a.B.c(B.java:1)")),
                transaction("System", "TransactionAggregator", NOW, 0)
                        .with(transaction("URL", "/pay", NOW, 0).data("@2;0;20;10,2;")),
                transaction("Job", "cut", NOW, 9)
                        .with(
                                transaction("Step", "open", NOW, 1),
                                event("RemoteCall", "Next", NOW).data("shop-0a000001-1-1")));
        server.deliver(
                new Sender("stock"),
                transaction("Service", "reserve", NOW, 500).with(event("Service.app", "shop", NOW)));
        server.deliver(List.of(
                LoneRecords.metric("shop", NOW, "pay.time", "T", "41"),
                LoneRecords.heartbeat(
                        "shop", "10.0.0.2", NOW, "<status><runtime java-version='17'/><thread count='9'/></status>")));
    }

    private void check(Class<?> record, JsonNode figures) {
        Map<String, RecordComponent> fields = fieldsOf(record);
        fields.values().forEach(field -> declared.add(field.getAccessor()));
        assertThat(figures.fieldNames()).toIterable().as(record.getSimpleName()).isSubsetOf(fields.keySet());
        fields.forEach((name, field) -> {
            boolean optional = field.getType() == Optional.class;
            AnnotatedType type = optional
                    ? ((AnnotatedParameterizedType) field.getAnnotatedType()).getAnnotatedActualTypeArguments()[0]
                    : field.getAnnotatedType();
            JsonNode value = figures.path(name);
            boolean fits = value.isMissingNode()
                    ? optional
                    : value.isNull() ? type.isAnnotationPresent(Nullable.class) : hasType(value, type);
            assertThat(fits).as("%s in %s", field, figures).isTrue();
            if (figures.hasNonNull(name)) {
                written.add(field.getAccessor());
            }
        });
    }

    private boolean hasType(JsonNode value, AnnotatedType type) {
        if (type.getType() instanceof Class<?> record && record.isRecord()) {
            check(record, value);
            return value.isObject();
        }
        return switch (type.getType().getTypeName().replaceAll("<.*|java\\.\\w+\\.", "")) {
            case "int", "long", "Long" -> value.isIntegralNumber();
            case "double", "Double" -> value.isFloatingPointNumber();
            case "boolean", "Boolean" -> value.isBoolean();
            case "String" -> value.isTextual();
            case "List" -> value.isArray();
            case "Map" -> value.isObject();
            default -> false;
        };
    }

    private static Map<String, RecordComponent> fieldsOf(Class<?> record) {
        Map<String, RecordComponent> fields = new HashMap<>();
        for (RecordComponent component : record.getRecordComponents()) {
            if (component.getAccessor().isAnnotationPresent(JsonUnwrapped.class)) {
                fields.putAll(fieldsOf(component.getType()));
            } else {
                fields.put(component.getName(), component);
            }
        }
        return fields;
    }
}

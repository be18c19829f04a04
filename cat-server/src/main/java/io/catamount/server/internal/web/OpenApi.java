package io.catamount.server.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.catamount.consumer.report.Reports;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * {@code /api/v1/openapi.json}, put together from the YAML files under {@code openapi/}. Each report that this server runs,
 * a plug-in's too, gets a copy of the template with its own dimensions.
 */
public final class OpenApi implements Api {
    private static final List<String> FILES = List.of(
            "server",
            "login",
            "reports",
            "limits",
            "figures",
            "changes",
            "traces",
            "live",
            "intake",
            "settings",
            "alerts",
            "senders",
            "cat");
    private static final String TEMPLATE = "report-template";

    private final Reports reports;
    private final String version;

    public OpenApi(Reports reports, String version) {
        this.reports = reports;
        this.version = version;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.query(
                "/api/v1/openapi.json",
                Access.VIEWER,
                call -> Response.of("application/json", document().toString().getBytes(UTF_8)));
    }

    private ObjectNode document() {
        YAMLMapper yaml = new YAMLMapper();
        ObjectNode document = yaml.createObjectNode();
        try {
            for (String file : FILES) {
                merge(document, yaml.readTree(read(file)));
            }
            String template = read(TEMPLATE);
            for (String report : reports.names()) {
                merge(document, yaml.readTree(template.replace("REPORT", report)));
                addDimensions(document, report);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        document.withObject("/info").put("version", version);
        return document;
    }

    private void addDimensions(ObjectNode document, String report) {
        ObjectNode schemas = document.withObject("/components/schemas");
        // A plug-in's figures are not known, and the empty schema allows any.
        schemas.withObjectProperty(report + ".Figures");
        ObjectNode row = schemas.withObjectProperty(report + ".Row");
        ArrayNode parameters = document.withObject("/paths/~1api~1v1~1reports~1" + report + "/get")
                .withArrayProperty("parameters");
        parameters
                .insertObject(0)
                .put("$ref", "#/components/parameters/" + (reports.isAcrossDomains(report) ? "anyDomain" : "domain"));
        for (String dimension : reports.dimensions(report)) {
            row.withArrayProperty("required").add(dimension);
            row.withObjectProperty("properties").putObject(dimension).put("$ref", "#/components/schemas/Dimension");
            boolean nameIsTaken = document.at("/components/parameters").has(dimension);
            parameters
                    .addObject()
                    .put("name", nameIsTaken ? "where." + dimension : dimension)
                    .put("in", "query")
                    .put("description", "Only the calls with this value.")
                    .putObject("schema")
                    .put("type", "string");
        }
    }

    private static void merge(ObjectNode into, JsonNode from) {
        from.forEachEntry((name, value) -> {
            if (into.get(name) instanceof ObjectNode known) {
                merge(known, value);
            } else {
                into.set(name, value);
            }
        });
    }

    private static String read(String file) throws IOException {
        try (InputStream in = requireNonNull(OpenApi.class.getResourceAsStream("/openapi/" + file + ".yaml"), file)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}

package io.catamount.server.internal.web.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.catamount.consumer.report.Reports;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** The parts of the document that are in the YAML files under {@code openapi/}. */
public final class HandWritten {
    private static volatile @Nullable Reports known;

    private HandWritten() {}

    public static void use(Reports reports) {
        known = reports;
    }

    static void addTo(ObjectNode document) {
        YAMLMapper yaml = new YAMLMapper();
        try {
            for (String file :
                    "server reports limits figures changes traces live intake alerts senders cat".split(" ", -1)) {
                JsonSchemas.merge(document, yaml.readTree(read(file)));
            }
            String template = read("report-template");
            Reports reports = known;
            if (reports != null && !template.equals("{}")) {
                for (String report : reports.names()) {
                    JsonSchemas.merge(document, yaml.readTree(template.replace("REPORT", report)));
                    addDimensions(document, reports, report);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void addDimensions(ObjectNode document, Reports reports, String report) {
        ObjectNode schemas = document.withObject("/components/schemas");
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

    private static String read(String file) throws IOException {
        try (InputStream in = HandWritten.class.getResourceAsStream("/openapi/" + file + ".yaml")) {
            return in == null ? "{}" : new String(in.readAllBytes(), UTF_8);
        }
    }
}

package io.catamount.server.internal.reports;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.common.internal.input.Doc;
import io.catamount.server.internal.web.openapi.JsonSchemas;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts together the schema of one report's answer. Its records describe maps, and are never instantiated. */
final class ReportSchemas {
    record Marks(
            @Doc("It holds the calls of keys that were folded at a cap.") @JsonInclude(Include.NON_DEFAULT)
            boolean overflow,

            @Doc("Some of its calls may be in an overflow row.") @JsonInclude(Include.NON_DEFAULT)
            boolean lowerBound) {}

    record Point<F>(
            @Doc("The start of the step. " + Doc.TIME) long time,
            @JsonUnwrapped F figures,
            @JsonUnwrapped Marks marks) {}

    record RowFigures<F, P>(
            @JsonUnwrapped F figures,
            @JsonUnwrapped Marks marks,

            @Doc(
                    value = "A value for each point of the total's series.",
                    schema = "additionalProperties: {type: array}")
            Optional<Map<String, Object>> trend,

            Optional<List<P>> series) {}

    /** A row also has a field for each of its report's dimensions. */
    record Row<R>(@JsonUnwrapped R current, Optional<R> earlier) {}

    private ReportSchemas() {}

    static JsonNode of(String report, List<String> dimensions, JsonSchemas schemas) {
        JsonNode figures = schemas.of(ReportFigures.of(report));
        JsonNode point = schemas.define(report + ".Point", schemas.of(Point.class, figures));
        JsonNode totals = schemas.define(report + ".Totals", schemas.of(ReportAnswer.Totals.class, figures, point));
        ObjectNode row = schemas.of(
                Row.class, schemas.define(report + ".RowFigures", schemas.of(RowFigures.class, figures, point)));
        for (String dimension : dimensions) {
            row.withArrayProperty("required").add(dimension);
            row.withObjectProperty("properties")
                    .set(
                            dimension,
                            JsonSchemas.parse("type: [string, 'null'], description: Null where the row sums over it."));
        }
        return schemas.define(
                report + ".Report", schemas.of(ReportAnswer.class, totals, schemas.define(report + ".Row", row)));
    }
}

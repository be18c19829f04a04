package io.catamount.server.internal.web.openapi;

import static io.catamount.server.internal.web.openapi.JsonSchemas.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.common.internal.input.Doc;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class JsonSchemasTest {
    private record Base(
            @Doc(value = "How many.", schema = "minimum: 1") int count) {}

    @Doc(name = "Row")
    private record Extended(
            @JsonUnwrapped Base base,
            @Nullable String nullable,
            Optional<String> optional,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean mark,
            List<@Nullable Double> values,
            @Nullable Extended parent) {}

    private record Page<T>(List<T> items) {}

    @Doc(name = "Base")
    private record Impostor() {}

    private final JsonSchemas schemas = new JsonSchemas(new ObjectMapper());

    @Test
    void nullIsToldFromAbsentAndARecordMayHoldItself() {
        assertThat(schemas.of(Extended.class)).isEqualTo(parse("$ref: '#/components/schemas/Row'"));

        assertThat(schemas.named.get("Row")).isEqualTo(parse("""
                type: object,
                allOf: [{$ref: '#/components/schemas/Base'}],
                required: [nullable, values, parent],
                properties: {
                  nullable: {type: [string, 'null']},
                  optional: {type: string},
                  mark: {type: boolean, const: true},
                  values: {type: array, items: {type: [number, 'null']}},
                  parent: {anyOf: [{$ref: '#/components/schemas/Row'}, {type: 'null'}]}}"""));
        assertThat(schemas.named.get("Base"))
                .isEqualTo(
                        parse(
                                "type: object, required: [count], properties: {count: {type: integer, description: How many., minimum: 1}}"));
    }

    @Test
    void aGenericRecordIsWrittenOutWithItsArgument() {
        assertThat(schemas.of(Page.class, schemas.of(String.class)))
                .isEqualTo(parse(
                        "type: object, required: [items], properties: {items: {type: array, items: {type: string}}}"));
    }

    @Test
    void twoRecordsCannotShareAName() {
        schemas.of(Base.class);

        assertThatThrownBy(() -> schemas.of(Impostor.class)).hasMessageContaining("both the schema Base");
    }
}

package io.catamount.server.internal.web;

import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.exc.PropertyBindingException;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import io.catamount.common.internal.input.BadFieldException;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads a request's JSON into a record, or throws a 400 that names the field. Jackson's own messages never get out, as
 * they quote values, which may be passwords.
 *
 * <p>A component may be a string, boolean, int, long, double, enum (in lower case), record, {@code List} or
 * {@code Map<String, …>}. It is required unless it is an {@code Optional}, which is empty when missing or null. The only
 * coercions are those of {@link TypedValues}.
 */
public final class StrictJson {
    private static final int MAX_DEPTH = 16;
    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.FAIL_ON_IGNORED_PROPERTIES)
            .annotationIntrospector(new RecordRules())
            .addModules(new Jdk8Module(), TypedValues.module())
            .build();

    private StrictJson() {}

    private static final class RecordRules extends NopAnnotationIntrospector {
        @Override
        public Boolean hasRequiredMarker(AnnotatedMember member) {
            return member.getRawType() != Optional.class;
        }

        @Override
        public JsonSetter.Value findSetterInfo(Annotated member) {
            return JsonSetter.Value.construct(
                    member.getRawType() == Optional.class ? Nulls.AS_EMPTY : Nulls.FAIL, Nulls.FAIL);
        }

        /** With this, a misspelt field fails where it stands, before the one that was meant is found missing. */
        @Override
        public JsonIncludeProperties.Value findPropertyInclusionByName(MapperConfig<?> config, Annotated type) {
            return type instanceof AnnotatedClass && type.getRawType().isRecord()
                    ? new JsonIncludeProperties.Value(Set.copyOf(fieldsOf(type.getRawType())), null) {}
                    : JsonIncludeProperties.Value.all();
        }
    }

    public static <B extends Record> B read(byte[] bytes, Class<B> type) {
        try {
            // As a tree first, since the unit of a number may depend on a field that comes after it.
            JsonNode tree = MAPPER.readTree(bytes);
            if (!tree.isObject()) {
                throw new ProblemException(400, "The body must be an object.");
            }
            return bind(bytes, type, FieldPath.root(tree, MAPPER.constructType(type)));
        } catch (IOException e) {
            JsonLocation at = e instanceof JsonProcessingException bad ? bad.getLocation() : null;
            throw new ProblemException(
                    400,
                    "The body is not valid JSON, repeats a field or is over " + MAX_DEPTH + " levels deep"
                            + (at == null
                                    ? "."
                                    : ": see line " + at.getLineNr() + ", column " + at.getColumnNr() + "."));
        }
    }

    private static <B> B bind(byte[] bytes, Class<B> type, FieldPath root) throws IOException {
        try {
            return MAPPER.readerFor(type).withAttribute(FieldPath.class, root).readValue(bytes);
        } catch (JsonMappingException e) {
            throw translate(e, root);
        }
    }

    private static RuntimeException translate(JsonMappingException failure, FieldPath root) {
        Throwable cause = failure.getCause();
        if (cause instanceof RuntimeException refusal && !(cause instanceof TypedValues.WrongValue)) {
            // It comes from a record's constructor.
            return refusal;
        }
        FieldPath field = root;
        for (JsonMappingException.Reference step : failure.getPath()) {
            field = field.child(step.getFieldName() == null ? Integer.toString(step.getIndex()) : step.getFieldName());
        }
        String path = field.text();
        if (failure instanceof PropertyBindingException unknown) {
            String known = String.join(", ", fieldsOf(unknown.getReferringClass()));
            return new BadFieldException(
                    path, "there is no such field.", "There is no field \"" + path + "\". There are: " + known + ".");
        }
        if (field.value().isMissingNode()) {
            return bad(path, "is missing.").because("required");
        }
        return bad(
                path,
                "must be "
                        + (cause instanceof TypedValues.WrongValue
                                ? cause.getMessage()
                                : TypedValues.expected(field.type().getRawClass()))
                        + ".");
    }

    private static BadFieldException bad(String path, String complaint) {
        return new BadFieldException(path, complaint, "The field \"" + path + "\" " + complaint);
    }

    private static List<String> fieldsOf(Class<?> record) {
        return Stream.of(record.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
    }
}

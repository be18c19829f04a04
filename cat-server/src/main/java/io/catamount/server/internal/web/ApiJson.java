package io.catamount.server.internal.web;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.introspect.VisibilityChecker;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes the API's JSON: a null as null, an empty {@code Optional} not at all, and an enum in lower camel case. */
public final class ApiJson {
    static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new Jdk8Module())
            .withConfigOverride(
                    Optional.class,
                    optional -> optional.setIncludeAsProperty(
                            JsonInclude.Value.construct(Include.NON_ABSENT, Include.ALWAYS)))
            .annotationIntrospector(new OwnTypes())
            .build();

    private ApiJson() {}

    /** What a plug-in puts in a report's row is left to Jackson's defaults. */
    private static final class OwnTypes extends JacksonAnnotationIntrospector {
        @Override
        public @Nullable Object findEnumNamingStrategy(MapperConfig<?> config, AnnotatedClass type) {
            return isOwn(type)
                    ? EnumNamingStrategies.LowerCamelCaseStrategy.class
                    : super.findEnumNamingStrategy(config, type);
        }

        /** A record's JSON has its components, and none of its {@code isX()} methods. */
        @Override
        public VisibilityChecker<?> findAutoDetectVisibility(AnnotatedClass type, VisibilityChecker<?> standard) {
            return isOwn(type)
                    ? standard.withIsGetterVisibility(Visibility.NONE)
                    : super.findAutoDetectVisibility(type, standard);
        }

        private static boolean isOwn(AnnotatedClass type) {
            return type.getName().startsWith("io.catamount.");
        }
    }

    public static String text(Object value) {
        return MAPPER.valueToTree(value).toString();
    }

    public static byte[] bytes(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}

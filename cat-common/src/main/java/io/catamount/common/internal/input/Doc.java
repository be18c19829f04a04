package io.catamount.common.internal.input;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** What the OpenAPI document says of a record, a record's component or an enum of the HTTP API. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Doc {
    String TIME = "Epoch milliseconds.";

    /** The description. */
    String value() default "";

    /** More keywords of JSON Schema, in YAML's flow style: {@code "minimum: 1, default: 30"}. They are not enforced. */
    String schema() default "";

    /** The name of a type's schema, if that is not its simple name. */
    String name() default "";
}

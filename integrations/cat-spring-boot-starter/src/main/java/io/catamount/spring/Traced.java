package io.catamount.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a transaction of each call to a bean's method, which fails if the method throws. One that returns a
 * {@code CompletionStage}, {@code Mono} or {@code Flux} is timed until that ends. As with Spring's own annotations, a
 * bean's calls to itself are not seen.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Traced {
    String type() default "Method";

    /** By default {@code Class.method}. */
    String name() default "";
}

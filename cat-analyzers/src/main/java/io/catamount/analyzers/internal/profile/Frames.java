package io.catamount.analyzers.internal.profile;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the frames of a {@link ThreadStack}, and tells an application's own from those of the JDK and of well-known libraries. */
final class Frames {
    private static final Pattern FRAMEWORK = Pattern.compile(
            "(java|javax|jakarta|jdk|sun|com\\.sun|kotlin|kotlinx|scala|groovy|akka|reactor|feign|okhttp3|okio|redis\\.clients|oracle|ch\\.qos|net\\.bytebuddy"
                    + "|org\\.(springframework|apache|eclipse|hibernate|aspectj|slf4j|jboss|xnio|glassfish|postgresql|h2|mybatis|mariadb|junit|codehaus|redisson)"
                    + "|io\\.(netty|grpc|undertow|vertx|lettuce|micrometer|opentelemetry|reactivex|quarkus|micronaut|r2dbc|github\\.resilience4j)"
                    + "|io\\.catamount\\.(client|compat|dubbo|jdbc|log4j2|logback|mybatis|opentelemetry|servlet|spring)"
                    + "|com\\.(zaxxer|mysql|mongodb|rabbitmq|fasterxml|google|dianping\\.cat|alibaba\\.(druid|fastjson2?|dubbo))|tools\\.jackson)\\.");

    private Frames() {}

    static boolean isFramework(String frame) {
        return FRAMEWORK.matcher(frame).lookingAt() || frame.contains("CGLIB$$") || frame.contains("$Proxy");
    }

    /** The place of the innermost frame of the application's own, or else of the innermost. -1 if there are none. */
    static int ownIn(List<String> frames) {
        int at = frames.size() - 1;
        while (at >= 0 && isFramework(frames.get(at))) {
            at--;
        }
        return at < 0 ? frames.size() - 1 : at;
    }

    static String methodOf(String frame) {
        return lineOf(frame) == null ? frame : frame.substring(0, frame.lastIndexOf(':'));
    }

    static @Nullable Integer lineOf(String frame) {
        int colon = frame.lastIndexOf(':');
        return colon < 0
                ? null
                : colon + 1 < frame.length()
                                && frame.chars().skip(colon + 1L).allMatch(digit -> digit >= '0' && digit <= '9')
                                && frame.length() - colon < 10
                        ? Integer.valueOf(frame.substring(colon + 1))
                        : null;
    }
}

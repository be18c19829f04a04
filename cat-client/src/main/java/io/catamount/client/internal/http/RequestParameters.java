package io.catamount.client.internal.http;

import io.catamount.client.internal.flow.ResourceIndex;
import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request's path variables and query, read only when a rule asks. A form is never read, as that would use up the body. */
final class RequestParameters implements Function<String, @Nullable String> {
    private final String path;
    private final String query;
    private final String route;
    private final ResourceIndex resources;

    RequestParameters(String path, @Nullable String query, String route, ResourceIndex resources) {
        this.path = path;
        this.query = query == null ? "" : query;
        this.route = route;
        this.resources = resources;
    }

    /** A variable has the name that the rule's resource gives it, or else the route. */
    @Override
    public @Nullable String apply(String name) {
        String[] segments = path.split("/", -1);
        for (String template : new String[] {Objects.toString(resources.of(route), ""), route}) {
            String[] variables = template.split("/", -1);
            for (int i = 0; i < Math.min(variables.length, segments.length); i++) {
                if (variables[i].equals("{" + name + "}") || variables[i].startsWith("{" + name + ":")) {
                    return segments[i];
                }
            }
        }
        for (String pair : query.split("&", -1)) {
            int sign = pair.indexOf('=');
            if (sign > 0 && decode(pair.substring(0, sign)).equals(name)) {
                return decode(pair.substring(sign + 1));
            }
        }
        return null;
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, "UTF-8");
        } catch (IllegalArgumentException | UnsupportedEncodingException badlyEscaped) {
            return text;
        }
    }
}

package io.catamount.client.internal.flow;

import io.catamount.common.internal.names.PathIds;
import io.catamount.common.internal.names.WildcardPattern;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A route such as {@code /orders/{id}} or {@code /files/**}, for servers that let a request in before they route it. Immutable. */
public final class PathTemplate {
    public static final Comparator<PathTemplate> CLOSEST_FIRST = Comparator.<PathTemplate>comparingInt(
                    one -> -one.fixed)
            .thenComparingInt(one -> -one.narrowed)
            .thenComparing(one -> one.takesTheRest)
            .thenComparing(one -> one.text);

    /** With its regular expression, if it has one. That is never run: a rule must not be able to stall its host. */
    private static final Pattern VARIABLE = Pattern.compile("\\{(?:[^{}]++|\\{[^{}]*+})*+}");

    public final String text;

    private final List<Predicate<String>> segments = new ArrayList<>();
    private int fixed;
    private int narrowed;
    private boolean takesTheRest;

    public PathTemplate(String text) {
        this.text = text;
        for (String segment : text.split("/", -1)) {
            takesTheRest = segment.equals("**") || segment.startsWith("{*");
            if (takesTheRest) {
                break;
            }
            segments.add(testFor(segment));
        }
    }

    private Predicate<String> testFor(String segment) {
        if (PathIds.isFolded(segment)) {
            narrowed++;
            String folded = "/" + segment;
            return given -> PathIds.fold("/" + given).equals(folded);
        }
        String plain = VARIABLE.matcher(segment).replaceAll("{x}");
        if (plain.equals("{x}") || plain.equals("*")) {
            return given -> !given.isEmpty();
        }
        WildcardPattern wildcards = new WildcardPattern(plain);
        if (wildcards.isLiteral()) {
            fixed++;
        } else {
            narrowed++;
        }
        return wildcards::matches;
    }

    /**
     * For two templates that one path fits: whether this one is the route with other names for its variables, or has a
     * wildcard.
     */
    public boolean covers(PathTemplate route) {
        return text.contains("*") || (fixed == route.fixed && narrowed == route.narrowed && !route.takesTheRest);
    }

    static boolean isTemplate(String resource) {
        return resource.startsWith("/") && (resource.contains("{") || resource.contains("*"));
    }

    /** The first that the path fits. */
    public static @Nullable PathTemplate first(List<PathTemplate> templates, String path) {
        if (!templates.isEmpty()) {
            String[] segments = path.split("/", -1);
            for (PathTemplate template : templates) {
                if (template.fits(segments)) {
                    return template;
                }
            }
        }
        return null;
    }

    private boolean fits(String[] path) {
        boolean fits = takesTheRest ? path.length >= segments.size() : path.length == segments.size();
        for (int i = 0; fits && i < segments.size(); i++) {
            fits = segments.get(i).test(path[i]);
        }
        return fits;
    }
}

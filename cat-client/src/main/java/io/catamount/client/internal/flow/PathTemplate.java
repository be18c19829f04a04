package io.catamount.client.internal.flow;

import java.util.Arrays;

/** A resource such as {@code /orders/{id}} or {@code /files/**}, for servers that let a request in before they route it. */
final class PathTemplate {
    final String text;
    private final String[] segments;

    PathTemplate(String text) {
        this.text = text;
        segments = text.split("/", -1);
    }

    static boolean isOne(String resource) {
        return resource.startsWith("/") && (resource.contains("{") || resource.contains("*"));
    }

    int fixedSegments() {
        return (int) Arrays.stream(segments).filter(segment -> !isOpen(segment)).count();
    }

    boolean fits(String[] path) {
        for (int i = 0; i < segments.length; i++) {
            String segment = segments[i];
            if (segment.equals("**") || segment.startsWith("{*")) {
                return true;
            }
            if (i == path.length || (isOpen(segment) ? path[i].isEmpty() : !segment.equals(path[i]))) {
                return false;
            }
        }
        return path.length == segments.length;
    }

    private static boolean isOpen(String segment) {
        return segment.contains("{") || segment.contains("*");
    }
}

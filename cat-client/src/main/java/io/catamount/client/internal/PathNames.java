package io.catamount.client.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names the requests that have no route. Anybody can make up paths, so one gets a name of its own only once the
 * application has served it, and only so many do. Safe for any thread.
 */
final class PathNames {
    static final String UNROUTED = "(unrouted)";
    static final int MAX_NAMES = 1_000;

    private static final int MAX_PATH_CHARS = 256;

    /** The server would fold these too, but by then they would have used up the names. */
    private static final Pattern ID = Pattern.compile("(?<=/)(?:(?<num>\\d++)|(?<hex>\\p{XDigit}{16,}+)"
            + "|\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})(?=/|$)");

    private final Set<String> served = ConcurrentHashMap.newKeySet();

    static String shapeOf(String path) {
        if (path.length() > MAX_PATH_CHARS) {
            return UNROUTED;
        }
        StringBuilder shape = new StringBuilder();
        int copied = 0;
        for (Matcher id = ID.matcher(path); id.find(); copied = id.end()) {
            shape.append(path, copied, id.start())
                    .append(id.start("num") >= 0 ? "{num}" : id.start("hex") >= 0 ? "{hex}" : "{uuid}");
        }
        return copied == 0 ? path : shape.append(path, copied, path.length()).toString();
    }

    String nameIfKnown(String shape) {
        return served.contains(shape) ? shape : UNROUTED;
    }

    String admit(String shape) {
        if (!served.contains(shape) && served.size() < MAX_NAMES) {
            synchronized (this) {
                if (served.size() < MAX_NAMES) {
                    served.add(shape);
                }
            }
        }
        return nameIfKnown(shape);
    }
}

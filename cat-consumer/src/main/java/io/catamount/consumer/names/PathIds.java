package io.catamount.consumer.names;

import java.util.regex.Pattern;

/** Folds the ids in a URL's path and query. Only a whole segment is an id, so {@code /v2/oauth2} stays as it is. */
final class PathIds {
    private static final Pattern PATH = Pattern.compile("(?:[A-Z]{3,7}[ :])?(?:/|https?://)");
    private static final Pattern ID = Pattern.compile("(?<=[/=,])(?:(?<num>\\d++)"
            + "|(?<uuid>\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})"
            + "|\\p{XDigit}{16,}+)"
            + "(?=$|[/?&;,#]|\\.[A-Za-z]{1,5}(?:$|[?#]))");

    private PathIds() {}

    static boolean isPath(String name) {
        return name.indexOf('/') >= 0 && PATH.matcher(name).lookingAt();
    }

    static String fold(String path) {
        return ID.matcher(path).replaceAll(id -> id.start(1) >= 0 ? "{num}" : id.start(2) >= 0 ? "{uuid}" : "{hex}");
    }
}

package io.catamount.distribution;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;

/** Looks at a folder that a server is changing. */
public final class Folders {
    private Folders() {}

    /** A file that vanishes meanwhile counts as empty, where {@code Files.walk} would throw. */
    public static long bytesUnder(Path path) {
        File[] children = path.toFile().listFiles();
        return children == null
                ? path.toFile().length()
                : Arrays.stream(children)
                        .mapToLong(child -> bytesUnder(child.toPath()))
                        .sum();
    }
}

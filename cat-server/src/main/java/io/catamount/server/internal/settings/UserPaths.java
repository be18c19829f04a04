package io.catamount.server.internal.settings;

import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a path that no shell has expanded, such as one in a file, in a variable or after {@code --flag=}. */
public final class UserPaths {
    private UserPaths() {}

    /**
     * A leading {@code ~} is the home directory.
     *
     * @throws IllegalArgumentException saying what was expected, if it cannot be told which path is meant
     */
    public static Path of(String text) {
        Path literal = Path.of(text);
        if (text.matches("~(/.*)?")) {
            Path home = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
            ValueParsers.require(home.isAbsolute(), "a full path, as this user has no home directory");
            // Otherwise data that is in a folder named ~ would be silently left behind.
            ValueParsers.require(
                    !Files.exists(literal),
                    "a full path while " + literal.toAbsolutePath() + " exists; move that, or write ./" + text
                            + " to use it");
            return Path.of(home + text.substring(1));
        }
        if (!Files.exists(literal)) {
            ValueParsers.require(!text.startsWith("~"), "a full path, as another user's home is not looked up");
            ValueParsers.require(!text.matches("(.*/)?\\$[{(\\w].*"), "a full path, as variables are not expanded");
        }
        return literal;
    }
}

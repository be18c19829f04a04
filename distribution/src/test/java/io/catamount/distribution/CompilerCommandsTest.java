package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class CompilerCommandsTest {
    /** The JVM passes over a method that is not there, so a rename would silently bring the slow start back. */
    @Test
    void everyMethodOfOursThatIsNamedExists() throws IOException, ClassNotFoundException {
        Matcher named = Pattern.compile("(io\\.catamount[\\w.]+)::(\\w+|\\*)")
                .matcher(Files.readString(Path.of("src/main/lib/compiler-commands")));
        int found = 0;
        for (; named.find(); found++) {
            String method = named.group(2);
            assertThat(Class.forName(named.group(1)).getDeclaredMethods())
                    .as(named.group())
                    .anyMatch(
                            declared -> method.equals("*") || declared.getName().equals(method));
        }
        assertThat(found).isPositive();
    }
}

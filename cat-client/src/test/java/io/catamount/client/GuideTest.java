package io.catamount.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuideTest {
    /** Each example is the body of a method, with what the guide takes as given in scope. */
    private static final String FRAME = """
            import io.catamount.client.*;
            import java.time.*;
            import java.util.*;
            import java.util.concurrent.*;

            abstract class Examples {
                Catamount cat;
                String sku;
                ExecutorService pool;
                Queue<String> queue;
                Map<String, String> requestHeaders;

                abstract int insertOrder();
            """;

    @ParameterizedTest
    @ValueSource(strings = {"instrument/client.md", "use/flow-control.md"})
    void hasExamplesThatCompileAsJava8(String page, @TempDir Path folder) throws Exception {
        String guide = Files.readString(Path.of(System.getProperty("catamount.root"), "docs", page));
        StringBuilder source = new StringBuilder(FRAME);
        Matcher example = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL).matcher(guide);
        int count = 0;
        while (example.find()) {
            source.append("void example" + ++count + "() throws Exception {\n" + example.group(1) + "}\n");
        }
        Path file = Files.writeString(folder.resolve("Examples.java"), source.append("}\n"));
        Path client = Path.of(Catamount.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        ByteArrayOutputStream output = new ByteArrayOutputStream();

        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, output, output, "--release", "8", "-proc:none", "-cp", client.toString(), file.toString());

        assertThat(count).isPositive();
        assertThat(status).as(output.toString(UTF_8)).isZero();
    }
}

package io.catamount.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Replays the seeds, and every input in {@code src/test/fuzz} that has ever broken a parser. */
class FuzzFindingsTest {
    @ParameterizedTest
    @EnumSource
    void isReadOrRefusedAsDocumented(FuzzTarget target) throws IOException {
        List<byte[]> inputs = new ArrayList<>(FuzzSeeds.of(target));
        for (File finding :
                Objects.requireNonNullElse(new File("src/test/fuzz", target.name()).listFiles(), new File[0])) {
            inputs.add(Files.readAllBytes(finding.toPath()));
        }
        assertThat(inputs)
                .isNotEmpty()
                .allSatisfy(input -> assertThatCode(() -> target.take(input)).doesNotThrowAnyException());
    }
}

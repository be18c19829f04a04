package io.catamount.common.message;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.internal.KeyLength;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ServiceKeyTest {
    @Test
    void aNameAloneIsItsOwnKey() {
        assertThat(new ServiceKey("@scope/api", "", " ")).hasToString("@scope/api");
        assertThat(new ServiceKey("api", "staging", "retail")).hasToString("api@{staging/retail}");
    }

    @Test
    void anyThreeTextsReadBackFromTheirKey() {
        Random random = new Random(1);
        String[] pieces = {"a", "@", "{", "}", "/", "%", "2F", "7B", "25", "@{", "键"};
        Supplier<String> text = () -> random.ints(random.nextInt(4), 0, pieces.length)
                .mapToObj(i -> pieces[i])
                .collect(Collectors.joining());
        for (int i = 0; i < 20_000; i++) {
            List<String> parts = Arrays.asList(text.get(), text.get(), text.get());
            ServiceKey read = ServiceKey.parse(new ServiceKey(parts.get(0), parts.get(1), parts.get(2)).toString());
            assertThat(Arrays.asList(read.name(), read.environment(), read.namespace()))
                    .isEqualTo(parts);
        }
    }

    @Test
    void longPartsStayDistinctAndFitAKey() {
        String slashes = String.join("", Collections.nCopies(5_000, "/"));
        ServiceKey key = new ServiceKey(slashes, slashes + "a", slashes);

        assertThat(key.toString()).hasSizeLessThanOrEqualTo(KeyLength.MAX_CHARS);
        assertThat(ServiceKey.parse(key.toString()))
                .isEqualTo(key)
                .isNotEqualTo(new ServiceKey(slashes, slashes + "b", slashes));
    }
}

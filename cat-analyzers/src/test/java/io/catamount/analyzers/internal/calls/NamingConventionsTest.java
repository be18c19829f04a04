package io.catamount.analyzers.internal.calls;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.block.Label;
import io.catamount.common.message.Tags;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamingConventionsTest {
    private final NamingConventions conventions = new NamingConventions();

    @ParameterizedTest
    @CsvSource({
        "Call, '', CALL, (unknown), /pay",
        "Call, stock, CALL, stock, /pay",
        "HTTP, '', CALL, (unknown), /pay",
        "URL, web, URL, web, /pay",
        "SQL, '', SQL, (unknown), (unknown)"
    })
    void takesTheHostTagForTheOtherEndsAddress(
            String type, String peer, SpanRole role, String named, String operation) {
        Label label = new Label(type, "/pay");
        long route = conventions.withTags(
                conventions.ofTransaction(label), label, Map.of(Tags.HOST, "box:8080", Tags.PEER, peer));

        assertThat(CallTarget.role(route)).isEqualTo(role);
        assertThat(Stream.of(CallTarget.Field.values()).map(field -> conventions.texts.get(field.in(route))))
                .containsExactly(named, "box", operation);
    }
}

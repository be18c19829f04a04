package io.catamount.client.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.RecordedCall;
import io.catamount.client.Recorder;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class HttpServerHandlerTest {
    private final Recorder recorder = new Recorder();
    private final HttpServerHandler entrance = new HttpServerHandler(recorder.catamount());

    @Test
    void onlySoManyPathsGetNamesAndIdsUseNoneUp() {
        for (int i = 0; i < 2 * UnroutedPaths.MAX_NAMES; i++) {
            begin("/orders/" + i + "/" + new UUID(i, i) + "/00000000deadbeef").end(200);
            begin("/page-" + i).end(200);
        }

        Map<String, Long> counts =
                recorder.calls().stream().collect(Collectors.groupingBy(RecordedCall::name, Collectors.counting()));
        assertThat(counts)
                .hasSize(UnroutedPaths.MAX_NAMES + 1)
                .containsEntry("/orders/{num}/{uuid}/{hex}", 2L * UnroutedPaths.MAX_NAMES)
                .containsEntry("(unrouted)", UnroutedPaths.MAX_NAMES + 1L);
    }

    @Test
    void aRefusedPathIsNamedOnlyIfItHasBeenServed() {
        begin("/admin").end(401);
        begin("/admin").end(200);
        begin("/admin").end(401);
        begin("/" + "x".repeat(300)).end(200);

        assertThat(recorder.calls())
                .extracting(RecordedCall::name)
                .containsExactly("(unrouted)", "/admin", "/admin", "(unrouted)");
    }

    private IncomingRequest begin(String path) {
        return entrance.begin("GET", path, () -> null, name -> null, (name, value) -> {});
    }
}

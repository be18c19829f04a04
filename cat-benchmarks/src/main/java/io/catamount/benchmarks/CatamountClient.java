package io.catamount.benchmarks;

import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import java.time.Duration;

/** The shaded jar, with its defaults. */
final class CatamountClient implements TracingClient {
    private final Catamount cat;

    CatamountClient(int port, boolean profile) {
        cat = Catamount.builder()
                .domain("bench")
                .servers(CountingSink.HOST + ":" + port)
                .profile(profile)
                .start();
    }

    @Override
    public void recordTree() {
        try (Transaction root = cat.transaction(ROOT_TYPE, ROOT_NAME)) {
            for (int i = 0; i < CHILD_NAMES.size(); i++) {
                cat.transaction(CHILD_TYPE, CHILD_NAMES.get(i)).close();
            }
        }
    }

    @Override
    public void flush() {
        cat.flush(Duration.ofSeconds(10));
    }

    @Override
    public void close() {
        cat.close();
    }
}

package io.catamount.store.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.store.Document;
import io.catamount.store.internal.location.StoreLocation;
import io.catamount.testkit.engines.Program;
import io.catamount.testkit.engines.SharedEngines;
import io.catamount.testkit.engines.StoreServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a store on a server of its own must do as well. */
@Tag("slow")
public abstract class ServedStoreContract extends PortableStoreContract {
    protected String url;

    protected abstract String kind();

    protected void makeNewer() {
        StoreServer.execute(url, "INSERT INTO cat_format VALUES (99)");
    }

    @Override
    protected PortableStore open() throws IOException {
        url = url != null ? url : SharedEngines.store(kind()).newUrl();
        return at(url);
    }

    private PortableStore at(String address) throws IOException {
        return StoreLocation.of(address, Path.of("")).open();
    }

    @Test
    void aNewerFormatIsRefusedByName() {
        makeNewer();
        assertThatThrownBy(this::open)
                .isInstanceOf(NewerFormatException.class)
                .hasMessageContaining("format 99")
                .hasMessageNotContaining("s3cret");
        assertThat(store.warnings()).isEmpty();
    }

    @Test
    void aServerThatIsNotThereIsNamedWithoutThePassword() {
        String elsewhere = "127.0.0.1:" + Program.freePort();
        assertThatThrownBy(() -> at(url.replaceFirst("127.0.0.1:\\d+", elsewhere)))
                .hasMessageContaining(elsewhere)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void ofServersThatRaceForADocumentOnlyOneWinsEachRound() throws IOException {
        try (PortableStore other = open()) {
            for (int round = 0; round < 20; round++) {
                Document expected = new Document("race", "key", round == 0 ? null : "" + round);
                Document next = new Document("race", "key", "" + (round + 1));
                CompletableFuture<Boolean> theirs = CompletableFuture.supplyAsync(() -> other.writeIf(expected, next));
                assertThat(store.writeIf(expected, next)).isNotEqualTo(theirs.join());
            }
        }
    }
}

package io.catamount.store.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.PortableStoreContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreTest extends PortableStoreContract {
    @TempDir
    Path folder;

    @Override
    protected PortableStore open() throws IOException {
        return SqlStore.inFile(file());
    }

    private Path file() {
        return folder.resolve("my reports?#%.db");
    }

    @Test
    void aMinuteOfFewPartsNeedsNoMerge() {
        SliceKey minute = new SliceKey("transaction", "shop", Resolution.MINUTE, "type", 0);
        store.commit(
                List.of(store.claim("test").next(new byte[0])),
                List.of(part(1, minute), part(2, minute), part(3, hour(0))),
                Map.of());

        assertThat(store.unmerged("transaction")).containsOnlyKeys(hour(0));
    }

    @Test
    void aNewerSchemaIsRefusedUntouched() throws IOException, SQLException {
        store.close();
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file().toUri());
                Statement statement = connection.createStatement()) {
            statement.executeUpdate("PRAGMA user_version = 99");
        }
        byte[] before = Files.readAllBytes(file());

        assertThatThrownBy(this::open)
                .isInstanceOf(NewerFormatException.class)
                .hasMessageContainingAll(file().toString(), "format 99");
        assertThat(file()).hasBinaryContent(before);
        assertThat(folder.toFile().list()).hasSize(1);
    }

    @Test
    void aFileThatIsNoDatabaseIsNamedAndLeftAlone() throws IOException {
        String text = "not a database ".repeat(100);
        Path other = Files.writeString(folder.resolve("notes.db"), text);

        assertThatThrownBy(() -> SqlStore.inFile(other))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("notes.db");
        assertThat(other).hasContent(text);
    }

    @Test
    void anErrorInATransactionLeavesTheFileWritable() throws IOException {
        try (SqliteDatabase database = new SqliteDatabase(folder.resolve("reports.db"))) {
            assertThatThrownBy(() -> database.write(sql -> {
                        throw new OutOfMemoryError();
                    }))
                    .isInstanceOf(OutOfMemoryError.class);

            new SqlStore(database).put("notes", "a", "1");
        }
    }

    @Test
    void expiryGivesTheDiskBackWhileTheStoreIsOpen() {
        commit(IntStream.range(0, 1_200)
                .mapToObj(i -> new ReportPart(i, hour(i), new byte[10_000]))
                .toArray(ReportPart[]::new));
        assertThat(store.diskBytes()).isGreaterThan(12_000_000);

        store.expire(Resolution.HOUR, hour(1_199).startMillis());

        assertThat(ids(hour(0), Long.MAX_VALUE)).containsExactly(1_199L);
        assertThat(store.diskBytes()).isLessThan(1_000_000);
    }
}

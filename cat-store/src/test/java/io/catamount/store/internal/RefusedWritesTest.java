package io.catamount.store.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.catamount.consumer.store.StoreException;
import io.catamount.store.internal.location.StoreLocation;
import io.catamount.testkit.engines.Program;
import io.catamount.testkit.engines.Redis;
import io.catamount.testkit.engines.SharedEngines;
import io.catamount.testkit.engines.StoreServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;

/** A store that answers and refuses writes, or that would lose them, is down until that ends. */
class RefusedWritesTest {
    @TempDir
    Path folder;

    @Test
    void aFileThatTakesNoWriteIsDown() throws IOException {
        String file = "jdbc:sqlite:" + folder.resolve("reports.db");
        assertDownMeanwhile(
                "",
                () -> StoreServer.execute(
                        file,
                        "CREATE TRIGGER refuse BEFORE INSERT ON cat_document BEGIN SELECT RAISE(ABORT, 'no room'); END"),
                () -> StoreServer.execute(file, "DROP TRIGGER refuse"),
                "no room");
    }

    @Test
    @Tag("slow")
    void aReadOnlyMySqlIsDown() throws IOException {
        assumeTrue(System.getenv("MARIADB") == null, "MariaDB lets root write in any case");
        String url = SharedEngines.store("mysql").newUrl();
        assertDownMeanwhile(
                url,
                () -> StoreServer.execute(url, "SET GLOBAL super_read_only = 1"),
                () -> StoreServer.execute(url, "SET GLOBAL read_only = 0"),
                "read-only");
    }

    @Test
    @Tag("slow")
    void aDemotedRedisIsDown() throws IOException {
        SharedEngines.assumeInstalled();
        try (Redis redis = new Redis()) {
            String url = redis.newUrl();
            try (Jedis admin = new Jedis(URI.create(url))) {
                assertDownMeanwhile(
                        url, () -> admin.replicaof("127.0.0.1", Program.freePort()), admin::replicaofNoOne, "READONLY");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "maxmemory, 1, 0, OOM",
        "maxmemory-policy, allkeys-lru, volatile-lru, set maxmemory-policy to noeviction",
        "appendonly, no, yes, set appendonly to yes"
    })
    @Tag("slow")
    void aRedisThatIsFullOrTurnsUnsafeIsDown(String setting, String bad, String good, String cause) throws IOException {
        SharedEngines.assumeInstalled();
        try (Redis redis = new Redis()) {
            String url = redis.newUrl();
            try (Jedis admin = new Jedis(URI.create(url))) {
                assertDownMeanwhile(
                        url, () -> admin.configSet(setting, bad), () -> admin.configSet(setting, good), cause);
            }
        }
    }

    @Test
    @Tag("slow")
    void aRedisWithoutConfigIsJudgedByItsInfo() throws IOException {
        SharedEngines.assumeInstalled();
        try (Redis safe = new Redis("--rename-command", "CONFIG", "");
                Redis unsafe = new Redis("--rename-command", "CONFIG", "", "--appendonly", "no");
                PortableStore onSafe = open(safe.newUrl());
                PortableStore onUnsafe = open(unsafe.newUrl())) {
            onSafe.probe();
            assertThatThrownBy(onUnsafe::probe).hasMessageContaining("appendonly");
        }
    }

    @Test
    @Tag("slow")
    void aRedisThatIsNotKnownToPersistIsUsedOnlyIfItsUrlSaysSo() throws IOException {
        SharedEngines.assumeInstalled();
        try (Redis silent = new Redis("--rename-command", "INFO", "");
                Redis evicting = new Redis("--maxmemory-policy", "allkeys-lfu");
                PortableStore unknown = open(silent.newUrl());
                PortableStore vouchedFor = open(silent.newUrl() + "?persistence=unchecked");
                PortableStore stillUnsafe = open(evicting.newUrl() + "?persistence=unchecked")) {
            assertThatThrownBy(unknown::probe).hasMessageContaining("?persistence=unchecked");
            vouchedFor.probe();
            assertThat(vouchedFor.warnings()).isNotEmpty();
            assertThatThrownBy(stillUnsafe::probe).hasMessageContaining("noeviction");
        }
    }

    private void assertDownMeanwhile(String url, Runnable refuse, Runnable allow, String cause) throws IOException {
        try (PortableStore store = open(url)) {
            store.put("notes", "a", "1");
            refuse.run();
            try {
                assertThatThrownBy(store::probe).isInstanceOf(StoreException.class);
                assertThatThrownBy(() -> store.put("notes", "a", "2")).isInstanceOf(StoreException.class);
                assertThat(store.list("notes")).containsEntry("a", "1");
                assertThat(store.problem().orElseThrow()).contains(cause).doesNotContain("s3cret");
            } finally {
                allow.run();
            }
            store.probe();
            assertThat(store.problem()).isEmpty();
            store.put("notes", "a", "3");
        }
    }

    private PortableStore open(String url) throws IOException {
        return StoreLocation.of(url, folder.resolve("reports.db")).open();
    }
}

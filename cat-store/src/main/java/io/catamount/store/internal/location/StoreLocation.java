package io.catamount.store.internal.location;

import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.StoreUrl;
import io.catamount.store.internal.redis.RedisStore;
import io.catamount.store.internal.sql.SqlStore;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Where a store is.
 *
 * @param url empty in the mode {@code file}. It may hold a password, which {@link #toString} leaves out
 * @param file the database of the mode {@code file}
 */
public record StoreLocation(String mode, String url, Path file) {
    /** Throws {@link IllegalArgumentException} if the mode and the URL do not go together. */
    public StoreLocation {
        String expected = switch (mode) {
            case "file" -> url.isEmpty() ? "" : "no store-url; give store-mode db or redis with it";
            case "db" ->
                url.matches("jdbc:(postgresql|mysql|mariadb):[^@?]+(\\?.*)?")
                        ? ""
                        : "a store-url such as jdbc:postgresql://HOST/DATABASE?user=NAME&password=SECRET, or the same with jdbc:mysql: or jdbc:mariadb:";
            case "redis" ->
                url.matches("rediss?://([^@/\\s]*@)?[^@/\\s]+(/\\d*)?(\\Q" + RedisStore.UNCHECKED + "\\E)?")
                        ? ""
                        : "a store-url such as redis://HOST:6379 or rediss://USER:SECRET@HOST:6379/0, with any / or @ of the password written as %2F or %40";
            default ->
                throw new IllegalArgumentException("store-mode must be file or db or redis, not \"" + mode + "\"");
        };
        if (!expected.isEmpty()) {
            throw new IllegalArgumentException("store-mode " + mode + " takes " + expected);
        }
    }

    /** The store in the mode that the URL implies, or the file if the URL is empty. */
    public static StoreLocation of(String url, Path file) {
        if (!url.matches("|jdbc:.*|rediss?://.*")) {
            throw new IllegalArgumentException(
                    "a store's URL begins with jdbc:postgresql:, jdbc:mysql:, jdbc:mariadb:, redis: or rediss:");
        }
        return new StoreLocation(url.isEmpty() ? "file" : url.startsWith("jdbc:") ? "db" : "redis", url, file);
    }

    /** Whether other servers can reach it too. */
    public boolean isShared() {
        return !mode.equals("file");
    }

    /** Makes the store if there is none yet. */
    public PortableStore open() throws IOException {
        return switch (mode) {
            case "db" -> SqlStore.onServer(new StoreUrl(url));
            case "redis" -> new RedisStore(new StoreUrl(url));
            default -> SqlStore.inFile(file);
        };
    }

    @Override
    public String toString() {
        return isShared() ? new StoreUrl(url).toString() : file.toString();
    }
}

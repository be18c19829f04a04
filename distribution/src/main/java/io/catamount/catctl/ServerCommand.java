package io.catamount.catctl;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every command shares: finding the server and its token. */
abstract class ServerCommand implements Runnable {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The server. Default: CAT_URL, or http://127.0.0.1:8080.")
    String url = "http://127.0.0.1:8080";

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description = "Default: CAT_ADMIN_TOKEN, or the file admin-token in the data directory.")
    @Nullable
    String token;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Default: CAT_DATA_DIR, or ./data.")
    Path dataDir = Path.of("data");

    @Option(
            names = "--ca-file",
            paramLabel = "FILE",
            description = "PEM certificates to trust for https. Default: CAT_CA_FILE, or those that the JVM trusts.")
    @Nullable
    Path caFile;

    ApiClient connect() {
        return new ApiClient(url, token == null ? tokenFromFile() : token, caFile);
    }

    private String tokenFromFile() {
        Path file = dataDir.resolve("admin-token");
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new CommandException(
                    "no token: cannot read " + file + "; give --token, CAT_ADMIN_TOKEN or the server's --data-dir", e);
        }
    }
}

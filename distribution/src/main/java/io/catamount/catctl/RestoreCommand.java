package io.catamount.catctl;

import io.catamount.consumer.store.StoreException;
import io.catamount.store.internal.backup.BackupStream;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "restore", description = "Fill an empty store from a backup, before a server is started on it.")
final class RestoreCommand implements Runnable {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "What catctl backup saved.")
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    Path file;

    @Option(
            names = "--to",
            required = true,
            paramLabel = "STORE",
            description = OfflineStore.FORMS + " Default: CAT_STORE_URL.")
    String to = "";

    @Override
    public void run() {
        ProgressPrinter progress = new ProgressPrinter(spec);
        try {
            // First, so that a bad file leaves the target alone.
            BackupStream.in(file).forEach((item, soFar) -> progress.show("Checked", soFar));
            try (OfflineStore target = OfflineStore.open(to, true)) {
                target.fill(BackupStream.in(file), progress);
            }
        } catch (IOException | StoreException e) {
            throw CommandException.of("nothing usable was restored", e);
        }
    }
}

package io.catamount.catctl;

import io.catamount.consumer.store.StoreException;
import io.catamount.store.internal.backup.StoreCopy;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "migrate",
        description =
                "Copy a stopped server's store into an empty one, of any mode. No server starts on the source afterwards.")
final class MigrateCommand implements Runnable {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(
            names = "--from",
            required = true,
            paramLabel = "STORE",
            description = OfflineStore.FORMS + " Default: CAT_SOURCE_URL.")
    String from = "";

    @Option(names = "--to", required = true, paramLabel = "STORE", description = "The same. Default: CAT_STORE_URL.")
    String to = "";

    @Override
    public void run() {
        ProgressPrinter progress = new ProgressPrinter(spec);
        try (OfflineStore source = OfflineStore.open(from, false)) {
            // First, so that a bad source leaves the target alone.
            StoreCopy.ItemSource contents = source.contents();
            try (OfflineStore target = OfflineStore.open(to, true)) {
                target.fill(contents, progress);
                source.markReplacedBy(target, progress);
            }
        } catch (IOException | StoreException e) {
            throw CommandException.of("nothing usable was migrated", e);
        }
    }
}

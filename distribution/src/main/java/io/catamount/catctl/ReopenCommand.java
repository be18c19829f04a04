package io.catamount.catctl;

import io.catamount.consumer.store.StoreException;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "reopen", description = "Let servers start again on a store that another has replaced.")
final class ReopenCommand implements Runnable {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(
            names = "--from",
            required = true,
            paramLabel = "STORE",
            description = "The source of the migration. " + OfflineStore.FORMS + " Default: CAT_SOURCE_URL.")
    String from = "";

    @Override
    public void run() {
        try (OfflineStore store = OfflineStore.open(from, false)) {
            store.reopen(new ProgressPrinter(spec));
        } catch (IOException | StoreException e) {
            throw CommandException.of("nothing was reopened", e);
        }
    }
}

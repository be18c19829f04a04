package io.catamount.catctl;

import io.catamount.consumer.internal.disk.DataCheck;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.internal.datadir.DataDirectory;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.StoreItem;
import io.catamount.store.internal.backup.StoreCopy;
import io.catamount.store.internal.location.StoreLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "verify",
        description =
                "Read all the traces and reports of a data directory, and say what is damaged. The server may be running.")
final class VerifyCommand implements Runnable {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Default: CAT_DATA_DIR, or ./data.")
    Path dataDir = Path.of("data");

    @Option(
            names = "--store-url",
            paramLabel = "URL",
            description = "Where the reports are, if not in the data directory. Default: CAT_STORE_URL.")
    String storeUrl = "";

    private int faults;

    @Override
    public void run() {
        Path file = DataDirectory.storeIn(dataDir);
        if (storeUrl.isEmpty() && !Files.exists(file)) {
            throw new CommandException(
                    dataDir + " has no reports.db; give the server's --data-dir, and its --store-url if it has one");
        }
        try {
            DataCheck.Totals log = DataCheck.checkLog(DataDirectory.logIn(dataDir), this::fault);
            say(String.format(
                    Locale.ROOT,
                    "Read %,d traces in %,d blocks of %,d segments.",
                    log.trees(),
                    log.blocks(),
                    log.segments()));
            if (Files.isDirectory(DataDirectory.partitionsIn(dataDir))) {
                say("A cluster's traces are not read.");
            }
            try (PortableStore store = StoreLocation.of(storeUrl, file).open()) {
                say("Read " + StoreCopy.itemsOf(store).forEach((item, soFar) -> check(item)) + ".");
            }
        } catch (IOException | StoreException | IllegalArgumentException e) {
            throw CommandException.of("not all could be read", e);
        }
        if (faults > 0) {
            throw new CommandException("damage was found in " + faults + (faults == 1 ? " place" : " places"));
        }
        say("Nothing is damaged.");
    }

    private void check(StoreItem item) {
        if (item instanceof StoreItem.OfPart held && !DataCheck.isSound(held.part())) {
            SliceKey key = held.part().key();
            fault("The " + key.analyzer() + " report of " + key.domain() + " is damaged in the "
                    + key.resolution().name().toLowerCase(Locale.ROOT) + " from "
                    + Instant.ofEpochMilli(key.startMillis()) + ". Answers that need it say so.");
        }
    }

    private void fault(String sentence) {
        faults++;
        say(sentence);
    }

    private void say(String line) {
        spec.commandLine().getOut().println(TerminalText.safe(line));
    }
}

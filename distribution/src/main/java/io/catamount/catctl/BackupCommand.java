package io.catamount.catctl;

import io.catamount.store.internal.backup.BackupStream;
import io.catamount.store.internal.backup.StoreTotals;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = "Save a running server's reports, rules, users and settings in a file. Traces are not in it.")
final class BackupCommand extends ServerCommand {
    @Parameters(paramLabel = "FILE", description = "It is replaced only by a backup that has been checked.")
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    Path file;

    @Override
    public void run() {
        Path target = file.toAbsolutePath();
        Path folder = target.getParent();
        if (folder == null || !Files.isDirectory(folder) || Files.isDirectory(target)) {
            throw new CommandException(file + " must be a file in a folder that exists");
        }
        ApiClient api = connect();
        ProgressPrinter progress = new ProgressPrinter(spec);
        try {
            // Only its owner can read it, as it holds senders' secrets.
            Path partial = Files.createTempFile(folder, "backup", ".part");
            try {
                download(api, partial, progress);
                StoreTotals totals = BackupStream.in(partial).forEach((item, soFar) -> progress.show("Checked", soFar));
                Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
                spec.commandLine()
                        .getOut()
                        .println("Saved and checked " + totals + " in " + TerminalText.safe(file.toString()) + ".");
            } finally {
                Files.deleteIfExists(partial);
            }
        } catch (IOException e) {
            throw CommandException.of("no backup was saved", e);
        }
    }

    private static void download(ApiClient api, Path into, ProgressPrinter progress) throws IOException {
        try (InputStream in = api.open("backup");
                FileOutputStream out = new FileOutputStream(into.toFile())) {
            byte[] buffer = new byte[256 << 10];
            long received = 0;
            for (int length; (length = in.read(buffer)) >= 0; ) {
                out.write(buffer, 0, length);
                received += length;
                progress.show("Received", (received >> 20) + " MB");
            }
            out.getFD().sync();
        }
    }
}

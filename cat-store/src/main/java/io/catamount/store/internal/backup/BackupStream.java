package io.catamount.store.internal.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.consumer.NewerFormatException;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.StoreItem;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * All of a store as one stream, whatever its mode. Numbers are big-endian.
 *
 * <pre>
 * backup = "CATBACKUP\n" format(4) (length(4) crc32c(4) item)* 0(4) digest(8)
 * </pre>
 */
public final class BackupStream {
    private static final byte[] MAGIC = "CATBACKUP\n".getBytes(UTF_8);
    private static final int FORMAT = 1;

    private BackupStream() {}

    public static StoreTotals write(PortableStore store, OutputStream to) throws IOException {
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(to, 256 << 10));
        out.write(MAGIC);
        out.writeInt(FORMAT);
        try {
            StoreTotals totals = StoreCopy.itemsOf(store).forEach((item, soFar) -> {
                byte[] bytes = StoreItemCodec.encode(item);
                try {
                    out.writeInt(bytes.length);
                    out.writeInt(checksum(bytes));
                    out.write(bytes);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            out.writeInt(0);
            out.writeLong(totals.digest());
            out.flush();
            return totals;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** The items in a backup file. A damaged one throws, perhaps after some items have been visited. */
    public static StoreCopy.ItemSource in(Path file) {
        return visitor -> {
            try (DataInputStream in =
                    new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 256 << 10))) {
                if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
                    throw new IOException(file + " is not a Catamount backup");
                }
                int format = in.readInt();
                if (format > FORMAT) {
                    throw new NewerFormatException(file, format, FORMAT);
                }
                StoreTotals totals = StoreTotals.NONE;
                for (int length; (length = in.readInt()) != 0; ) {
                    int checksum = in.readInt();
                    byte[] bytes = in.readNBytes(
                            Math.max(0, Math.min(length, MemoryPlan.ofThisJvm().backupItemBytes())));
                    if (checksum(bytes) != checksum) {
                        throw new EOFException();
                    }
                    StoreItem item = StoreItemCodec.decode(bytes);
                    totals = totals.plus(item);
                    visitor.accept(item, totals);
                }
                if (in.readLong() != totals.digest()) {
                    throw new EOFException();
                }
                return totals;
            } catch (EOFException | MalformedException e) {
                throw new IOException(file + " is damaged or cut short", e);
            }
        };
    }

    private static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }
}

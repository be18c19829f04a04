package io.catamount.remoting.rpc;

import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.MalformedException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;

/** How a frame's body is packed: byte 11 of its header. None needs native code beyond the JDK's. */
public enum Compressor {
    NONE(0) {
        @Override
        byte[] compress(byte[] plain) {
            return plain;
        }

        @Override
        byte[] inflate(byte[] packed, int maxBytes) {
            return packed;
        }
    },
    GZIP(1) {
        @Override
        byte[] compress(byte[] plain) throws IOException {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
                out.write(plain);
            }
            return packed.toByteArray();
        }

        @Override
        byte[] inflate(byte[] packed, int maxBytes) {
            ByteSink plain = new ByteSink();
            byte[] piece = new byte[8 << 10];
            try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
                for (int read; (read = in.read(piece)) >= 0; plain.write(piece, 0, read)) {
                    checkInflatedSize(plain.size() + read, maxBytes);
                }
            } catch (IOException e) {
                throw new MalformedException("the body is not gzip: " + e.getMessage());
            }
            return plain.toByteArray();
        }
    },
    /** The plain length in four bytes, then one LZ4 block. */
    LZ4(5) {
        @Override
        byte[] compress(byte[] plain) {
            byte[] block = LZ4Factory.safeInstance().fastCompressor().compress(plain);
            return ByteBuffer.allocate(Integer.BYTES + block.length)
                    .putInt(plain.length)
                    .put(block)
                    .array();
        }

        @Override
        byte[] inflate(byte[] packed, int maxBytes) {
            int length =
                    packed.length < Integer.BYTES ? -1 : ByteBuffer.wrap(packed).getInt();
            checkInflatedSize(length, maxBytes);
            // LZ4 cannot expand more than this, so a few bytes cannot claim a large array.
            if (length < 0 || length > 255L * packed.length) {
                throw new MalformedException("the body is not LZ4: it claims " + length + " bytes");
            }
            byte[] plain = new byte[length];
            try {
                int inflated = LZ4Factory.safeInstance()
                        .safeDecompressor()
                        .decompress(packed, Integer.BYTES, packed.length - Integer.BYTES, plain, 0, length);
                if (inflated != length) {
                    throw new MalformedException("the body claims " + length + " bytes and holds " + inflated);
                }
            } catch (LZ4Exception | IndexOutOfBoundsException e) {
                throw new MalformedException("the body is not LZ4: " + e.getMessage());
            }
            return plain;
        }
    };

    final int code;

    Compressor(int code) {
        this.code = code;
    }

    abstract byte[] compress(byte[] plain) throws IOException;

    abstract byte[] inflate(byte[] packed, int maxBytes);

    static void checkInflatedSize(int bytes, int maxBytes) {
        if (bytes > maxBytes) {
            throw new RefusedException(RefusalReason.OVERSIZED, "the body inflates to over " + maxBytes + " bytes");
        }
    }

    static Compressor ofCode(int code) {
        for (Compressor compressor : values()) {
            if (compressor.code == code) {
                return compressor;
            }
        }
        throw new MalformedException("unknown compressor " + code);
    }
}

package io.catamount.otlp.internal.decode;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.catamount.common.bytes.MalformedException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;

/** The ways in which exporters compress a request. */
public enum OtlpCompression {
    IDENTITY,
    GZIP,
    /** As HTTP defines it, with zlib's header. A collector also calls it {@code zlib}. */
    DEFLATE,
    ZSTD;

    /** Those that can be named in a header, as {@code grpc-accept-encoding} lists them. */
    public static final String NAMES = "gzip,deflate,zstd";

    /** The decoder's window is taken outside the heap. This is 32 MB, the most that Go's encoder uses. */
    private static final int MAX_ZSTD_WINDOW_LOG = 25;

    /** Empty for one that is not supported. */
    public static Optional<OtlpCompression> named(String header) {
        return Optional.ofNullable(
                switch (header) {
                    case "", "identity" -> IDENTITY;
                    case "gzip" -> GZIP;
                    case "deflate", "zlib" -> DEFLATE;
                    case "zstd" -> ZSTD;
                    default -> null;
                });
    }

    /** At most so many bytes of it. Throws {@link MalformedException}. */
    byte[] decompress(byte[] body, int maxBytes) {
        if (this == IDENTITY) {
            return body;
        }
        InputStream packed = new ByteArrayInputStream(body);
        try (InputStream plain = this == GZIP
                ? new GZIPInputStream(packed, 16 << 10)
                : this == DEFLATE
                        ? new InflaterInputStream(packed)
                        : new ZstdInputStreamNoFinalizer(packed).setLongMax(MAX_ZSTD_WINDOW_LOG)) {
            return plain.readNBytes(maxBytes);
        } catch (IOException e) {
            throw new MalformedException("the body is not valid " + name().toLowerCase(Locale.ROOT));
        }
    }
}

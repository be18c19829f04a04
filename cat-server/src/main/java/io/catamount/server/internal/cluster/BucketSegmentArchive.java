package io.catamount.server.internal.cluster;

import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.consumer.internal.log.partition.ArchiveSurplus;
import io.catamount.consumer.internal.log.partition.SegmentArchive;
import io.catamount.store.internal.health.HealthProbe;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The archive in an S3-compatible bucket. Keys begin with their time, so a listing meets the oldest first. */
public final class BucketSegmentArchive implements SegmentArchive, AutoCloseable {
    private static final Duration READ_PATIENCE = Duration.ofSeconds(10);
    private static final Duration WRITE_PATIENCE = Duration.ofSeconds(60);

    /** After a failure, reads fail at once for this long, or a lookup would wait for each segment in turn. */
    private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(3);

    private static final Pattern FILE = Pattern.compile("(\\d{13})" + SegmentKeys.AFTER_TIME);

    /** Alibaba's OSS and Tencent's COS refuse a bucket in the path. Most servers that people run themselves know no other way. */
    private static final Pattern VIRTUAL_ONLY = Pattern.compile("(?i).+\\.(aliyuncs\\.com|myqcloud\\.com)");

    /** The URL's path is the bucket, and then any prefix, whatever the addressing: auto, path or virtual. */
    public record Address(URI url, String region, String addressing) {
        boolean isVirtualHosted() {
            return addressing.equals("auto")
                    ? VIRTUAL_ONLY.matcher(String.valueOf(url.getHost())).matches()
                    : addressing.equals("virtual");
        }

        @Override
        public String toString() {
            return url.toString();
        }
    }

    private final Address address;
    private final String bucket;
    private final String prefix;
    private final S3Client s3;
    private final SegmentArchive formerly;
    private final HealthProbe probe;
    private volatile long restUntilNanos = System.nanoTime();

    /** What was put on the disk archive, before there was a bucket, is still read from there. */
    public BucketSegmentArchive(Address address, BucketCredentials credentials, SegmentArchive formerly)
            throws IOException {
        this.address = address;
        this.formerly = formerly;
        String[] path = (address.url.getPath().replaceAll("^/|/+$", "") + "/").split("/", 2);
        bucket = path[0];
        prefix = path[1];
        // All is given, so that the SDK looks for no profile and calls no metadata service.
        s3 = S3Client.builder()
                .endpointOverride(address.url.resolve("/"))
                .forcePathStyle(!address.isVirtualHosted())
                .region(Region.of(address.region))
                .credentialsProvider(credentials.provider)
                .defaultsMode(DefaultsMode.LEGACY)
                .httpClientBuilder(UrlConnectionHttpClient.builder().socketTimeout(READ_PATIENCE))
                .serviceConfiguration(options -> options.chunkedEncodingEnabled(false))
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .overrideConfiguration(options -> options.apiCallTimeout(WRITE_PATIENCE))
                .build();
        probe = new HealthProbe("the bucket " + address, READ_PATIENCE);
        try {
            listOne();
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    private void listOne() throws IOException {
        try {
            s3.listObjectsV2(request -> request.bucket(bucket)
                    .prefix(prefix)
                    .maxKeys(1)
                    .overrideConfiguration(options -> options.apiCallTimeout(READ_PATIENCE)));
        } catch (SdkException e) {
            throw failure(e);
        }
    }

    /** Call it every few seconds. It only lists, as a versioned bucket would keep every write. */
    public void probe() {
        probe.run(this::listOne);
    }

    /** What the last {@link #probe} found. It does not wait. */
    public Optional<String> problem() {
        return probe.problem();
    }

    @Override
    public String put(Path segment, Path index, long endMillis, boolean thinned) throws IOException {
        String key = SegmentKeys.next(endMillis, thinned);
        try {
            s3.putObject(request -> request.bucket(bucket).key(prefix + key + ".log"), segment);
            s3.putObject(request -> request.bucket(bucket).key(prefix + key + ".idx"), index);
            return key;
        } catch (SdkException e) {
            throw failure(e);
        }
    }

    @Override
    public byte[] read(String file, long position, int length) throws IOException {
        if (DiskSegmentArchive.holds(file)) {
            return formerly.read(file, position, length);
        }
        String unreachable = "Some traces are in the bucket " + address + ", which cannot be read.";
        if (System.nanoTime() - restUntilNanos < 0) {
            throw new UnreachableException(unreachable, null);
        }
        try {
            return s3.getObjectAsBytes(request -> request.bucket(bucket)
                            .key(prefix + file)
                            .range("bytes=" + position + "-" + (position + length - 1))
                            .overrideConfiguration(options -> options.apiCallTimeout(READ_PATIENCE)))
                    .asByteArrayUnsafe();
        } catch (NoSuchKeyException e) {
            // Not taken for expiry: one server with a wrong s3-url would make the whole cluster forget its traces.
            throw new UnreachableException("Some traces are missing from the bucket " + address + ".", e);
        } catch (SdkException e) {
            restUntilNanos = System.nanoTime() + REST_NANOS;
            throw new UnreachableException(unreachable, e);
        }
    }

    @Override
    public void expireBefore(long millis) throws IOException {
        try {
            for (S3Object object : list()) {
                Matcher name = FILE.matcher(object.key().substring(prefix.length()));
                if (name.matches()) {
                    if (Long.parseLong(name.group(1)) >= millis) {
                        return;
                    }
                    s3.deleteObject(request -> request.bucket(bucket).key(object.key()));
                }
            }
        } catch (SdkException e) {
            throw failure(e);
        }
    }

    /** It asks for each page as it is needed, and may then throw {@link SdkException}. */
    private Iterable<S3Object> list() {
        return s3.listObjectsV2Paginator(
                        request -> request.bucket(bucket).prefix(prefix).delimiter("/"))
                .contents();
    }

    @Override
    public void delete(String key) throws IOException {
        if (DiskSegmentArchive.holds(key + ".log")) {
            formerly.delete(key);
            return;
        }
        try {
            for (String suffix : List.of(".log", ".idx")) {
                s3.deleteObject(request -> request.bucket(bucket).key(prefix + key + suffix));
            }
        } catch (SdkException e) {
            throw failure(e);
        }
    }

    /** It lists the whole prefix. */
    public ArchiveSurplus surplusOver(long maxBytes) throws IOException {
        Map<String, Long> files = new TreeMap<>();
        try {
            for (S3Object object : list()) {
                String file = object.key().substring(prefix.length());
                if (FILE.matcher(file).matches()) {
                    files.put(file, object.size());
                }
            }
        } catch (SdkException e) {
            throw failure(e);
        }
        return ArchiveSurplus.of(SegmentKeys.segmentsOf(files), maxBytes);
    }

    private IOException failure(SdkException cause) {
        return new IOException("cannot use the bucket " + address + ": " + cause.getMessage(), cause);
    }

    @Override
    public void close() {
        s3.close();
    }
}

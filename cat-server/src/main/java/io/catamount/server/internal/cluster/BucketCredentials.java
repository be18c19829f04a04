package io.catamount.server.internal.cluster;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsWebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/**
 * How a server signs its requests to the bucket. The SDK's own chain is never used: it would read profiles, and ask the machine's
 * metadata service, whose role is that of every pod on the node.
 */
public final class BucketCredentials implements AutoCloseable {
    private static final Duration STS_PATIENCE = Duration.ofSeconds(10);

    final AwsCredentialsProvider provider;

    private final List<SdkAutoCloseable> opened;

    private BucketCredentials(AwsCredentialsProvider provider, List<SdkAutoCloseable> opened) {
        this.provider = provider;
        this.opened = opened;
    }

    public static BucketCredentials ofKeys(String accessKey, String secretKey) {
        return new BucketCredentials(
                StaticCredentialsProvider.create(AwsBasicCredentials.create(accessKey, secretKey)), List.of());
    }

    /** The role that the platform has given this pod or task, by the SDK's usual variables. It is renewed before it expires. */
    public static BucketCredentials ofRole(String region) throws IOException {
        Optional<String> tokenFile = SdkSystemSetting.AWS_WEB_IDENTITY_TOKEN_FILE.getStringValue();
        Optional<String> role = SdkSystemSetting.AWS_ROLE_ARN.getStringValue();
        if (tokenFile.isPresent() && role.isPresent()) {
            return ofWebIdentity(Path.of(tokenFile.get()), role.get(), region);
        }
        if (SdkSystemSetting.AWS_CONTAINER_CREDENTIALS_FULL_URI.getStringValue().isPresent()
                || SdkSystemSetting.AWS_CONTAINER_CREDENTIALS_RELATIVE_URI
                        .getStringValue()
                        .isPresent()) {
            ContainerCredentialsProvider container =
                    ContainerCredentialsProvider.builder().build();
            return new BucketCredentials(container, List.of(container));
        }
        throw new IOException("s3-credentials is role, and this process has been given none: it needs AWS_ROLE_ARN and"
                + " AWS_WEB_IDENTITY_TOKEN_FILE, or AWS_CONTAINER_CREDENTIALS_FULL_URI or _RELATIVE_URI");
    }

    private static BucketCredentials ofWebIdentity(Path tokenFile, String role, String region) throws IOException {
        if (!Files.isReadable(tokenFile)) {
            throw new IOException("cannot read " + tokenFile + ", which AWS_WEB_IDENTITY_TOKEN_FILE names");
        }
        StsClientBuilder builder = StsClient.builder()
                .region(Region.of(region))
                .credentialsProvider(AnonymousCredentialsProvider.create())
                .defaultsMode(DefaultsMode.LEGACY)
                .httpClientBuilder(UrlConnectionHttpClient.builder().socketTimeout(STS_PATIENCE))
                .overrideConfiguration(options -> options.apiCallTimeout(STS_PATIENCE));
        Optional.ofNullable(System.getProperty("aws.endpointUrlSts", System.getenv("AWS_ENDPOINT_URL_STS")))
                .map(URI::create)
                .ifPresent(builder::endpointOverride);
        StsClient sts = builder.build();
        StsWebIdentityTokenFileCredentialsProvider webIdentity = StsWebIdentityTokenFileCredentialsProvider.builder()
                .stsClient(sts)
                .roleArn(role)
                .roleSessionName(
                        SdkSystemSetting.AWS_ROLE_SESSION_NAME.getStringValue().orElse("catamount"))
                .webIdentityTokenFile(tokenFile)
                .build();
        return new BucketCredentials(webIdentity, List.of(webIdentity, sts));
    }

    @Override
    public void close() {
        opened.forEach(SdkAutoCloseable::close);
    }
}

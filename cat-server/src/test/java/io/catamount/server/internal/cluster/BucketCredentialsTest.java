package io.catamount.server.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One stand-in on loopback plays the bucket, STS, a container's agent and the machine's metadata service. */
class BucketCredentialsTest {
    private static final String STS_ANSWER = """
            <AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
            <AccessKeyId>FROMSTS</AccessKeyId><SecretAccessKey>secret</SecretAccessKey>
            <SessionToken>sts-session</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>
            </Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>""";
    private static final String AGENT_ANSWER = """
            {"AccessKeyId": "FROMAGENT", "SecretAccessKey": "secret", "Token": "agent-session",
             "Expiration": "2999-01-01T00:00:00Z"}""";

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final Set<String> properties = new HashSet<>();
    private HttpServer standIn;
    private String origin;

    @TempDir
    Path folder;

    @BeforeEach
    void start() throws IOException {
        assumeTrue(
                System.getenv().keySet().stream()
                        .noneMatch(name -> name.matches("AWS_(CONTAINER|ROLE|WEB_IDENTITY).*")),
                "this machine has a role of its own");
        standIn = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        standIn.createContext("/", this::answer);
        standIn.start();
        origin = "http://127.0.0.1:" + standIn.getAddress().getPort();
        set("aws.ec2MetadataServiceEndpoint", origin);
        set("aws.endpointUrlSts", origin);
    }

    @AfterEach
    void stop() {
        properties.forEach(System::clearProperty);
        if (standIn != null) {
            standIn.stop(0);
        }
    }

    @Test
    void keysAskNobodyEvenWhereARoleIsOffered() throws IOException {
        offerContainerRole();

        open(BucketCredentials.ofKeys("GIVEN", "secret"));

        assertThat(requests).singleElement().asString().startsWith("/traces").contains("Credential=GIVEN/");
    }

    @Test
    void aWebIdentityTokenIsExchangedForTheRole() throws IOException {
        set("aws.roleArn", "arn:aws:iam::123456789012:role/traces");
        set(
                "aws.webIdentityTokenFile",
                Files.writeString(folder.resolve("token"), "pod-token").toString());

        open(BucketCredentials.ofRole("eu-west-1"));

        assertThat(requests).hasSize(2);
        assertThat(requests.get(0))
                .contains("Action=AssumeRoleWithWebIdentity", "WebIdentityToken=pod-token", "role%2Ftraces");
        assertThat(requests.get(1)).startsWith("/traces").contains("Credential=FROMSTS/", "sts-session");
    }

    @Test
    void aContainersAgentIsAskedWithItsToken() throws IOException {
        offerContainerRole();

        open(BucketCredentials.ofRole("eu-west-1"));

        assertThat(requests).hasSize(2);
        assertThat(requests.get(0)).startsWith("/agent").contains("agent-token");
        assertThat(requests.get(1)).startsWith("/traces").contains("Credential=FROMAGENT/", "agent-session");
    }

    @Test
    void withNoRoleTheMachinesMetadataServiceIsNotAsked() {
        assertThatThrownBy(() -> BucketCredentials.ofRole("eu-west-1"))
                .hasMessageContaining("AWS_WEB_IDENTITY_TOKEN_FILE");
        assertThat(requests).isEmpty();
    }

    /** These addresses are only parsed. {@code ClusterIT} calls a real bucket by its host. */
    @ParameterizedTest
    @CsvSource({
        "s3.oss-cn-hangzhou.aliyuncs.com, auto, true",
        "cos.ap-guangzhou.myqcloud.com, auto, true",
        "cos.ap-guangzhou.myqcloud.com, path, false",
        "minio.internal:9000, auto, false",
        "minio.internal:9000, virtual, true"
    })
    void theBucketIsInTheHostWhereTheVendorDemandsIt(String endpoint, String addressing, boolean virtual) {
        assertThat(new BucketSegmentArchive.Address(URI.create("https://" + endpoint + "/traces"), "any", addressing)
                        .isVirtualHosted())
                .isEqualTo(virtual);
    }

    private void offerContainerRole() throws IOException {
        set("aws.containerCredentialsFullUri", origin + "/agent");
        set(
                "aws.containerAuthorizationTokenFile",
                Files.writeString(folder.resolve("token"), "agent-token").toString());
    }

    private void set(String property, String value) {
        properties.add(property);
        System.setProperty(property, value);
    }

    /** Opening the archive lists the bucket, and reads no earlier archive. */
    private void open(BucketCredentials credentials) throws IOException {
        try (credentials) {
            new BucketSegmentArchive(
                            new BucketSegmentArchive.Address(URI.create(origin + "/traces/cat"), "eu-west-1", "auto"),
                            credentials,
                            null)
                    .close();
        }
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String request = path + " " + exchange.getRequestHeaders().get("Authorization")
                + exchange.getRequestHeaders().get("X-Amz-Security-Token")
                + new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        requests.add(request);
        String body = request.contains("Action=")
                ? STS_ANSWER
                : path.startsWith("/agent") ? AGENT_ANSWER : "<ListBucketResult/>";
        try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }
}

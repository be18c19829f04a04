package io.catamount.server.internal.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.util.ssl.SSLUtil;
import io.catamount.server.TestServer;
import io.catamount.server.Visitor;
import io.catamount.server.internal.web.ServerCertificate;
import io.catamount.testkit.Certificates;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LdapDirectoryTest {
    private static final String ANN = "uid=ann,ou=people,dc=shop";

    @TempDir
    Path folder;

    private InMemoryDirectoryServer directory;
    private TestServer server;

    @AfterEach
    void stop() {
        server.close();
        directory.close();
    }

    /** Java takes 127.0.0.2 for loopback, and the server's rule for plain LDAP does not. */
    private void start(String scheme, boolean trusted, String... flags) throws Exception {
        Certificates.Pem pem = Certificates.makePem(folder, "ip:127.0.0.2");
        Path authority = trusted
                ? pem.chain()
                : Certificates.makePem(Files.createDirectory(folder.resolve("other")), "ip:127.0.0.2")
                        .chain();
        SSLContext tls = new SSLUtil(new ServerCertificate(pem.chain(), pem.key()), null).createSSLContext();
        InetAddress address = InetAddress.getByName("127.0.0.2");
        InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig("dc=shop");
        config.setSchema(null);
        config.addAdditionalBindCredentials("cn=reader", "r3ad");
        config.setListenerConfigs(
                scheme.equals("ldaps")
                        ? InMemoryListenerConfig.createLDAPSConfig(
                                "tls", address, 0, tls.getServerSocketFactory(), tls.getSocketFactory())
                        : InMemoryListenerConfig.createLDAPConfig("plain", address, 0, tls.getSocketFactory()));
        directory = new InMemoryDirectoryServer(config);
        directory.add("dn: dc=shop", "objectClass: top");
        directory.add("dn: ou=people,dc=shop", "objectClass: top");
        directory.add(
                "dn: " + ANN,
                "objectClass: person",
                "uid: ann",
                "userPassword: s3cret",
                "memberOf: cn=Payments,dc=shop");
        directory.add("dn: cn=leads,dc=shop", "objectClass: groupOfNames", "member: " + ANN);
        directory.startListening();
        Path password = Files.writeString(folder.resolve("password"), "r3ad\n");
        server = new TestServer(
                folder.resolve("data"),
                TestServer.NOW,
                Stream.concat(
                                Stream.of(flags),
                                Stream.of(
                                        "--ldap-url=" + scheme + "://127.0.0.2:" + directory.getListenPort(),
                                        "--provider-ca=" + authority,
                                        "--ldap-user-base=ou=people,dc=shop",
                                        "--ldap-bind-dn=cn=reader",
                                        "--ldap-bind-password-file=" + password,
                                        "--group-roles=payments=editor,leads=team-admin",
                                        "--trusted-proxies=127.0.0.1"))
                        .toArray(String[]::new));
    }

    @Test
    void groupsGiveTheRoleAndTeamsAtEachSignInAndARemovedUserLosesAccess() throws Exception {
        start("ldap", true);
        server.api()
                .call(
                        "PUT",
                        "/api/v1/teams/pay",
                        "{\"name\": \"pay\", \"domains\": \"pay-*\", \"groups\": \"payments\"}");
        Visitor ann = new Visitor(server).header("X-Forwarded-For", "203.0.113.7");

        for (String[] wrong : new String[][] {{"ann", "wrong"}, {"ann", ""}, {"a*", "s3cret"}, {"bo", "s3cret"}}) {
            ann.signIn(wrong[0], wrong[1]).expect(401);
        }
        JsonNode user = ann.signIn("ann", "s3cret").expect(200).json().path("user");
        assertThat(user.path("role").asText() + user.path("teams") + user.path("allServices"))
                .isEqualTo("editor[\"pay\"]false");
        assertThat(server.api().get("/api/v1/audit?filter=session.start").findValuesAsText("address"))
                .containsExactly("203.0.113.7");

        directory.delete(ANN);
        new Visitor(server).signIn("ann", "s3cret").expect(401);
        assertThat(ann.readStatus()).isEqualTo(200);
        server.clock.advance(Duration.ofHours(8));
        assertThat(ann.readStatus()).isEqualTo(401);
    }

    @Test
    void theFirstTeamEndsEverybodysAccessToAllServices() throws Exception {
        start("ldap", true);
        Visitor ann = new Visitor(server);
        assertThat(ann.signIn("ann", "s3cret").json().at("/user/allServices").asBoolean())
                .isTrue();

        server.api().call("PUT", "/api/v1/teams/pay", "{\"name\": \"pay\", \"domains\": \"pay-*\"}");
        assertThat(ann.readStatus()).isEqualTo(401);
        assertThat(new Visitor(server).signIn("ann", "s3cret").json().at("/user/allServices"))
                .hasToString("false");

        server.api().call("PUT", "/api/v1/teams/all", "{\"name\": \"all\", \"domains\": \"*\", \"groups\": \"*\"}");
        assertThat(new Visitor(server).signIn("ann", "s3cret").json().at("/user/allServices"))
                .hasToString("true");
    }

    @Test
    void aLocalUserKeepsTheNameAndGetsInWhileTheDirectoryIsDown() throws Exception {
        start("ldaps", true, "--ldap-group-base=dc=shop");
        Visitor ann = new Visitor(server);
        assertThat(ann.signIn("ann", "s3cret")
                        .expect(200)
                        .json()
                        .at("/user/role")
                        .asText())
                .isEqualTo("admin");
        ann.get("/api/v1/users").expect(403);

        Visitor.root(server).delete("/api/v1/users/ann").expect(204);
        Visitor.user(server, "ann", "admin");
        new Visitor(server).signIn("ann", "s3cret").expect(401);
        directory.shutDown(true);
        new Visitor(server).signIn("bo", "s3cret").expect(503, "Local users can still sign in");
        Visitor.signedIn(server, "ann").get("/api/v1/users").expect(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ldap", "ldaps"})
    void noPasswordGoesToADirectoryWhoseCertificateIsNotTrusted(String scheme) throws Exception {
        start(scheme, false);

        new Visitor(server).signIn("ann", "s3cret").expect(503);
    }
}

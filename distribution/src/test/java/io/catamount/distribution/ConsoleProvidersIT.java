package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.RequestOptions;
import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import io.catamount.distribution.browser.Chromium;
import io.catamount.distribution.browser.Chromium.Screen;
import io.catamount.distribution.browser.Window;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.engines.Program;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import no.nav.security.mock.oauth2.token.DefaultOAuth2TokenCallback;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real browser signs in through an OpenID provider and through an LDAP server, both on loopback. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ConsoleProvidersIT extends ConsoleProduct {
    private static final MockOAuth2Server PROVIDER =
            new MockOAuth2Server(OAuth2Config.Companion.fromJson("{\"httpServer\": \"NettyWrapper\"}"));
    private static InMemoryDirectoryServer directory;
    private static ServerProcess server;
    private static Window admin;
    private static String console;

    @BeforeAll
    static void setUp(@TempDir Path folder) throws Exception {
        PROVIDER.start(InetAddress.getLoopbackAddress(), 0);
        InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig("dc=shop");
        config.setSchema(null);
        config.setListenerConfigs(
                InMemoryListenerConfig.createLDAPConfig("plain", InetAddress.getLoopbackAddress(), 0, null));
        directory = new InMemoryDirectoryServer(config);
        directory.add("dn: dc=shop", "objectClass: top");
        directory.add(
                "dn: uid=bo,dc=shop",
                "objectClass: person",
                "uid: bo",
                "userPassword: s3cret",
                "memberOf: cn=retail,dc=shop",
                "memberOf: cn=sre,dc=shop");
        directory.startListening();
        int port = Program.freePort();
        console = "http://127.0.0.1:" + port + "/";
        server = startServer(
                folder,
                "--http-port=" + port,
                "--public-url=" + console,
                "--oidc-issuer=" + PROVIDER.issuerUrl("default"),
                "--oidc-client-id=cat",
                "--oidc-client-secret=s3cret",
                "--ldap-url=ldap://127.0.0.1:" + directory.getListenPort(),
                "--ldap-user-base=dc=shop",
                "--group-roles=retail=editor");
        deliver(
                server,
                Stream.of("shop", "stock")
                        .map(name -> new Sender(name)
                                .binary(Call.transaction("URL", "/" + name, System.currentTimeMillis(), 1_000)))
                        .toList());
        admin = asFirstAdministrator(server, Screen.LIGHT);
        for (String[] team : new String[][] {{"retail", "shop*"}, {"sre", "*"}}) {
            admin.go("settings?tab=teams").button("Add a team").click();
            admin.page.locator("dialog [name=name]").fill(team[0]);
            admin.page.locator("dialog [name=domains]").fill(team[1]);
            admin.page.locator("dialog [name=groups]").fill(team[0]);
            admin.page.keyboard().press("Enter");
            admin.row(team[1]).first().waitFor();
        }
    }

    @AfterAll
    static void stop() {
        try (ServerProcess last = server) {
            admin.close();
            directory.close();
            System.out.print(server.output());
        }
    }

    private static Window signInWith(Screen screen, String page, Map<String, Object> changed) {
        Map<String, Object> claims = new HashMap<>(Map.of("preferred_username", "ann", "groups", List.of("/retail")));
        claims.putAll(changed);
        PROVIDER.enqueueCallback(new DefaultOAuth2TokenCallback("default", "ann-1", "JWT", null, claims, 60));
        Window window = Chromium.open(screen).visit(console + page);
        window.page.waitForResponse(
                response -> response.url().contains("oidc-callback"),
                () -> window.page.locator("a[href^=oidc-login]").click());
        window.excuse("asked for " + PROVIDER.issuerUrl("default"));
        return window;
    }

    @ParameterizedTest
    @CsvSource({"LIGHT,My services", "DARK_IN_CHINESE,我的服务"})
    @Order(1)
    void aMemberComesBackToThePageAskedForAndSeesOnlyTheTeamsServices(Screen screen, String mine) {
        try (Window ann = signInWith(screen, "#/transactions?service=shop&type=URL", Map.of())) {
            ann.assertShows("/shop");
            ann.go("").assertShows(mine);
            PlaywrightAssertions.assertThat(ann.page.locator("td[data-column=name]"))
                    .hasText(new String[] {"shop"});
            for (String page : ann.page.locator(".sidebar li a").all().stream()
                    .map(link -> link.getAttribute("href").substring(2))
                    .toList()) {
                ann.go(page).assertFits("team-member");
            }
            ann.go("settings?tab=teams").assertAccessible("teams-of-a-member");
            ann.assertNoFaults();
        }
    }

    @ParameterizedTest
    @Order(2)
    @CsvSource(delimiter = '|', textBlock = """
   iss | https://other.example | Unexpected JWT issuer
   aud | other | Unexpected JWT audience
   nonce | other | Unexpected JWT nonce
   exp | 1700000000 | Expired JWT
   groups | nobody | noRole
   preferred_username | ROOT | taken
   """)
    void aTokenThatIsNotRightIsRefusedAndAudited(String claim, String value, String reason) {
        try (Window refused =
                signInWith(Screen.LIGHT, "", Map.of(claim, claim.equals("exp") ? Long.valueOf(value) : value))) {
            refused.page.locator(".login .notice").waitFor();

            assertThat(refused.page.request().get(console + "api/v1/domains").status())
                    .isEqualTo(401);
            assertThat(server.api().get("/api/v1/audit?limit=1").toString()).contains("session.refused", reason);
        }
    }

    @Test
    @Order(3)
    void aCodeThatComesWithAnotherStateIsNotRedeemed() {
        try (Window window = Chromium.open(Screen.LIGHT).visit(console)) {
            RequestOptions once = RequestOptions.create().setMaxRedirects(0);
            String provider = window.page
                    .request()
                    .get(console + "oidc-login", once)
                    .headers()
                    .get("location");
            assertThat(provider).contains("code_challenge_method=S256");
            window.page.navigate(window.page
                    .request()
                    .get(provider, once)
                    .headers()
                    .get("location")
                    .replace("state=", "state=0"));

            window.assertShows("in another browser");
            window.assertAccessible("sign-in-refused");
        }
    }

    @Test
    @Order(4)
    void somebodyInTheDirectoryOpensOnTheirServicesAndCanSeeAll() {
        try (Window bo = Chromium.open(Screen.LIGHT).visit(console)) {
            server.api().call("PUT", "/api/v1/teams/depot", "{\"name\": \"depot\", \"domains\": [\"stock\"]}");
            enter(bo, "bo", "s3cret");
            PlaywrightAssertions.assertThat(bo.page.locator("td[data-column=name]"))
                    .hasText(new String[] {"shop"});
            bo.link("All services").click();
            PlaywrightAssertions.assertThat(bo.row("stock")).containsText("depot");
            bo.assertAccessible("my-services");
        }
    }

    @Test
    @Order(5)
    void aLocalAdministratorGetsInWhileBothAreDownAndRemovesAUserWithTheirTokens() {
        PROVIDER.shutdown();
        directory.shutDown(true);
        server.api()
                .call(
                        "POST",
                        "/api/v1/users",
                        "{\"name\": \"cy\", \"role\": \"admin\", \"password\": \"" + PASSWORD + "\"}");
        try (Window cy = Chromium.open(Screen.LIGHT).visit(console)) {
            cy.link("Use single sign-on").click();
            cy.assertShows("The provider does not answer");
            enter(cy, "cy", PASSWORD);
            cy.page.locator(".shell").waitFor();
            cy.go("settings?tab=tokens").button("Create a token").click();
            Map.of("name", "deploys", "domains", "shop, pay-*", "days", "30")
                    .forEach((name, text) ->
                            cy.page.locator("dialog [name=" + name + "]").fill(text));
            cy.page.keyboard().press("Enter");
            PlaywrightAssertions.assertThat(cy.row("deploys")).containsText("shop, pay-*");
            cy.assertAccessible("tokens-held");
        }

        admin.go("settings?tab=users").assertAccessible("users-of-providers");
        admin.row("cy").getByText("Remove").click();
        PlaywrightAssertions.assertThat(admin.page.locator("dialog[open]")).containsText("Their tokens: deploys");
        admin.page.locator("dialog[open] button.primary").click();
        Await.until(() -> server.api().get("/api/v1/tokens").path("tokens").isEmpty());
    }
}

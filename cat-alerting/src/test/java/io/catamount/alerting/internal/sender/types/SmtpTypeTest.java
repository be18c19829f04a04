package io.catamount.alerting.internal.sender.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.alerting.internal.sender.SendersFixture;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.server.dispatch.SenderException;
import io.catamount.testkit.Certificates;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SmtpTypeTest extends SendersFixture {
    private GreenMail mail;

    @BeforeEach
    void startMail() {
        ServerSetup setup = new ServerSetup(0, "127.0.0.1", "smtp");
        setup.setServerStartupTimeout(60_000);
        mail = new GreenMail(setup);
        mail.start();
        toClose.push(mail::stop);
        mail.setUser("cat@example.org", "cat", "hunter2");
    }

    private static Map<String, String> settings(String security, int port, String password) {
        return Map.of(
                "host",
                "127.0.0.1",
                "port",
                "" + port,
                "security",
                security,
                "username",
                "cat",
                "password",
                password,
                "from",
                "监控 <cat@example.org>",
                "to",
                "ops@example.org, dev@example.org");
    }

    @Test
    void aTitleCannotAddAHeaderAndARepeatHasTheSameId() throws Exception {
        Map<String, String> settings = settings("plain", mail.getSmtp().getPort(), "hunter2");
        senders.save(new SenderConfig("mail", "smtp", settings));
        Notification notification = new Notification(
                "n1", 0, "下单\r\nBcc: other@example.org\r\n\r\n<b>", List.of(alert(Alert.Status.FIRING)));
        deliver("mail", notification);
        new SmtpType(() -> null).create("mail", settings).send(notification);

        MimeMessage[] received = mail.getReceivedMessages();
        assertThat(received).hasSize(4).allSatisfy(each -> {
            assertThat(each.getSubject()).isEqualTo("下单  Bcc: other@example.org    <b>");
            assertThat(each.getHeader("Bcc")).isNull();
            assertThat(((InternetAddress) each.getFrom()[0]).getPersonal()).isEqualTo("监控");
            assertThat(each.getContentType()).startsWith("text/plain");
            assertThat((String) each.getContent()).contains("下单", "Value: 12.5", PAGE + "a1", CHART, "UPDATE stock");
            assertThat(each.getMessageID()).isEqualTo(received[0].getMessageID());
        });
    }

    @Test
    void aWrongPasswordLosesNothing() throws Exception {
        senders.save(new SenderConfig(
                "mail", "smtp", settings("plain", mail.getSmtp().getPort(), "wrong")));
        assertThat(attempt("mail", firing("n1")).attempts().get(0).answer()).contains("535");
        senders.save(new SenderConfig(
                "mail", "smtp", settings("plain", mail.getSmtp().getPort(), "hunter2")));
        awaitDelivered("mail", "n1");
    }

    @Test
    void startTlsNeverFallsBackToPlain() throws Exception {
        senders.save(new SenderConfig(
                "mail", "smtp", settings("starttls", mail.getSmtp().getPort(), "hunter2")));
        assertThat(attempt("mail", firing("n1")).attempts().get(0).answer()).contains("STARTTLS is required");
        assertThat(mail.getReceivedMessages()).isEmpty();
    }

    @Test
    void tlsNeedsATrustedCertificateThatNamesTheHost() throws Exception {
        SSLContext right = context("ip:127.0.0.1");
        SSLContext misnamed = context("dns:other.test");
        for (String security : List.of("tls", "starttls")) {
            int before = mail.getReceivedMessages().length;
            assertThatThrownBy(() -> send(security, right, misnamed))
                    .isInstanceOf(SenderException.class)
                    .hasMessageContaining("PKIX");
            assertThatThrownBy(() -> send(security, misnamed, misnamed))
                    .isInstanceOf(SenderException.class)
                    .hasMessageMatching("(?s).*(subject alternative|identity).*");
            send(security, right, right);
            assertThat(mail.getReceivedMessages()).hasSize(before + 2);
        }
    }

    private void send(String security, SSLContext server, SSLContext client) throws Exception {
        try (TlsFront front =
                new TlsFront(server, security.equals("starttls"), mail.getSmtp().getPort())) {
            new SmtpType(client::getSocketFactory)
                    .create("mail", settings(security, front.port(), "hunter2"))
                    .send(firing("n1"));
        }
    }

    /** It presents a new certificate, and trusts only that. */
    private SSLContext context(String name) throws Exception {
        KeyStore.PrivateKeyEntry entry = Certificates.make(folder.resolve(name.replace(':', '-')), name);
        KeyStore keys = KeyStore.getInstance("PKCS12");
        keys.load(null, null);
        keys.setKeyEntry("key", entry.getPrivateKey(), new char[0], entry.getCertificateChain());
        KeyManagerFactory presenting = KeyManagerFactory.getInstance("SunX509");
        presenting.init(keys, new char[0]);
        TrustManagerFactory trusting = TrustManagerFactory.getInstance("PKIX");
        trusting.init(keys);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(presenting.getKeyManagers(), trusting.getTrustManagers(), null);
        return context;
    }
}

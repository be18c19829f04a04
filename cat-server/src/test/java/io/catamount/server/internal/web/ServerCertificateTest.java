package io.catamount.server.internal.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.server.Visitor;
import io.catamount.testkit.Certificates;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerCertificateTest {
    @Test
    void aRenewedCertificateIsPresentedOnceItsKeyHasComeToo(@TempDir Path folder) throws Exception {
        Certificates.Pem first = Certificates.makePem(Files.createDirectory(folder.resolve("first")), "ip:127.0.0.1");
        Certificates.Pem renewed =
                Certificates.makePem(Files.createDirectory(folder.resolve("renewed")), "ip:127.0.0.1");
        Path firstChain = Files.copy(first.chain(), folder.resolve("first.pem"));
        ServerCertificate certificate = new ServerCertificate(first.chain(), first.key());
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        HttpListener http = new HttpListener(anyPort, failure -> {}).addTls(anyPort, certificate);
        Supplier<String> origin = () -> "https://127.0.0.1:" + http.httpsPort().orElseThrow();
        try {
            Files.copy(renewed.chain(), first.chain(), StandardCopyOption.REPLACE_EXISTING);
            certificate.poll();
            certificate.poll();
            new Visitor(origin, Visitor.trusting(firstChain)).get("/healthz").expect(503);

            Files.copy(renewed.key(), first.key(), StandardCopyOption.REPLACE_EXISTING);
            certificate.poll();
            assertThat(certificate.fingerprints().split(" ")).hasSize(2);
            certificate.poll();
            new Visitor(origin, Visitor.trusting(renewed.chain()))
                    .get("/healthz")
                    .expect(503);
            assertThatThrownBy(() -> new Visitor(origin, Visitor.trusting(firstChain)).get("/healthz"))
                    .hasStackTraceContaining("SSLHandshakeException");
        } finally {
            http.destroy();
        }
    }
}

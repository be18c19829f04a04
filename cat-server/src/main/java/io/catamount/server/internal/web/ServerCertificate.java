package io.catamount.server.internal.web;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.impl.KeyStoreHelper;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The certificate that every TLS port presents, read again when its files change. Safe for any thread. */
public final class ServerCertificate extends X509ExtendedKeyManager {
    /** Longer than a cluster's servers take to hear of each other. */
    public static final Duration POLL = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(ServerCertificate.class);

    private final Path chainFile;
    private final Path keyFile;
    private volatile Pair current;
    private volatile Pair next;
    private String lastProblem = "";

    private record Pair(List<X509Certificate> chain, PrivateKey key, String fingerprint) {}

    public ServerCertificate(Path chainFile, Path keyFile) throws IOException {
        this.chainFile = chainFile;
        this.keyFile = keyFile;
        current = read();
        next = current;
    }

    private Pair read() throws IOException {
        PemKeyCertOptions pem = new PemKeyCertOptions()
                .setCertValue(Buffer.buffer(Files.readAllBytes(chainFile)))
                .setKeyValue(Buffer.buffer(Files.readAllBytes(keyFile)));
        try {
            KeyStore store = pem.loadKeyStore(null);
            String alias = store.aliases().nextElement();
            List<X509Certificate> chain = Stream.of(store.getCertificateChain(alias))
                    .map(X509Certificate.class::cast)
                    .toList();
            PrivateKey key = (PrivateKey) store.getKey(alias, KeyStoreHelper.DUMMY_PASSWORD.toCharArray());
            Signature proof =
                    Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
            proof.initSign(key);
            byte[] signed = proof.sign();
            proof.initVerify(chain.get(0).getPublicKey());
            if (!proof.verify(signed)) {
                throw new IOException("the key is not the certificate's");
            }
            return new Pair(
                    chain,
                    key,
                    HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256")
                                    .digest(chain.get(0).getEncoded())));
        } catch (Exception e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Call it every {@link #POLL}. A renewed certificate is used one call later, when the other servers have come to trust it. */
    public synchronized void poll() {
        if (!current.fingerprint.equals(next.fingerprint)) {
            LOG.info(
                    "Now presenting the renewed certificate, valid until {}",
                    next.chain.get(0).getNotAfter().toInstant());
        }
        current = next;
        try {
            next = read();
            lastProblem = "";
        } catch (IOException e) {
            // The two files may be replaced one after the other.
            if (!e.toString().equals(lastProblem)) {
                LOG.warn(
                        "The certificate stays as it is, since tls-cert or tls-key cannot be used: {}", e.getMessage());
            }
            lastProblem = e.toString();
        }
    }

    /** Of the one that it presents, and of one that it is about to, with a space between. */
    public String fingerprints() {
        return Stream.of(current, next).map(Pair::fingerprint).distinct().collect(Collectors.joining(" "));
    }

    @Override
    public @Nullable String chooseServerAlias(
            String keyType, java.security.Principal @Nullable [] issuers, @Nullable Socket socket) {
        Pair now = current;
        return now.key.getAlgorithm().equals(keyType) ? now.fingerprint : null;
    }

    @Override
    public @Nullable String chooseEngineServerAlias(
            String keyType, java.security.Principal @Nullable [] issuers, SSLEngine engine) {
        return chooseServerAlias(keyType, issuers, null);
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return current.chain.toArray(X509Certificate[]::new);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return current.key;
    }

    @Override
    public String[] getServerAliases(String keyType, java.security.Principal[] issuers) {
        return new String[] {current.fingerprint};
    }

    @Override
    public String[] getClientAliases(String keyType, java.security.Principal[] issuers) {
        return new String[0];
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, java.security.Principal[] issuers, Socket socket) {
        return null;
    }
}

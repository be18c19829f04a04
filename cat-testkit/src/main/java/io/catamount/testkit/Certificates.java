package io.catamount.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Self-signed certificates, made by the JDK's keytool. */
public final class Certificates {
    private static final String PASSWORD = "password";

    private Certificates() {}

    /** The two files that a server is given. */
    public record Pem(Path chain, Path key) {}

    /** As {@link #make}, but as PEM files in this folder. */
    public static Pem makePem(Path folder, String name)
            throws IOException, InterruptedException, GeneralSecurityException {
        KeyStore.PrivateKeyEntry identity = make(folder.resolve("server.p12"), name);
        return new Pem(
                writePem(
                        folder.resolve("cert.pem"),
                        "CERTIFICATE",
                        identity.getCertificate().getEncoded()),
                writePem(
                        folder.resolve("key.pem"),
                        "PRIVATE KEY",
                        identity.getPrivateKey().getEncoded()));
    }

    private static Path writePem(Path file, String label, byte[] der) throws IOException {
        String text = Base64.getMimeEncoder().encodeToString(der);
        return Files.writeString(file, "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n");
    }

    /** Makes one in a new key store, for a name such as {@code ip:127.0.0.1} or {@code dns:example.test}. */
    public static KeyStore.PrivateKeyEntry make(Path file, String name)
            throws IOException, InterruptedException, GeneralSecurityException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-alias", "test", "-keyalg", "EC", "-dname", "CN=test"));
        command.addAll(List.of("-ext", "san=" + name, "-keystore", file.toString(), "-storepass", PASSWORD));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.waitFor() != 0) {
            throw new IOException("keytool failed: " + output);
        }
        return (KeyStore.PrivateKeyEntry) KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray())
                .getEntry("test", new KeyStore.PasswordProtection(PASSWORD.toCharArray()));
    }
}

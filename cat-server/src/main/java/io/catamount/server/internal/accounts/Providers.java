package io.catamount.server.internal.accounts;

import io.catamount.common.time.Clock;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.SettingException;
import io.catamount.server.internal.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** The ways to sign in that the settings add. Neither is called before somebody signs in, so a server starts while they are down. */
record Providers(Optional<OidcProvider> oidc, Optional<LdapDirectory> ldap, ProviderLogin login) {
    static Providers of(Settings settings, AccountService accounts, Clock clock) {
        Supplier<SSLSocketFactory> tls =
                () -> settings.get(Setting.PROVIDER_CA).map(Providers::trusting).orElseGet(() ->
                        (SSLSocketFactory) SSLSocketFactory.getDefault());
        return new Providers(
                settings.get(Setting.OIDC_ISSUER).isEmpty()
                        ? Optional.empty()
                        : Optional.of(new OidcProvider(settings, tls.get())),
                settings.get(Setting.LDAP_URL).isEmpty()
                        ? Optional.empty()
                        : Optional.of(new LdapDirectory(settings, tls.get(), clock)),
                new ProviderLogin(accounts, settings.get(Setting.GROUP_ROLES), settings.get(Setting.PROVIDER_SESSION)));
    }

    List<String> names() {
        return Stream.concat(oidc.map(one -> "oidc").stream(), ldap.map(one -> "ldap").stream())
                .toList();
    }

    private static SSLSocketFactory trusting(Path file) {
        try (InputStream pem = Files.newInputStream(file)) {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                store.setCertificateEntry(Integer.toString(store.size()), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (IOException | GeneralSecurityException e) {
            throw new SettingException("provider-ca cannot be used: " + e, e);
        }
    }
}

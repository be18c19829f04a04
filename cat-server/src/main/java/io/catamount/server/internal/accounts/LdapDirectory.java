package io.catamount.server.internal.accounts;

import static java.util.Objects.requireNonNullElse;

import com.unboundid.ldap.sdk.DN;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPConnectionOptions;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.LDAPURL;
import com.unboundid.ldap.sdk.ResultCode;
import com.unboundid.ldap.sdk.SearchResultEntry;
import com.unboundid.ldap.sdk.SearchScope;
import com.unboundid.ldap.sdk.extensions.StartTLSExtendedRequest;
import com.unboundid.util.ssl.HostNameSSLSocketVerifier;
import io.catamount.common.time.Clock;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import io.catamount.server.internal.web.ProblemException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.net.SocketFactory;
import javax.net.ssl.SSLSocketFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a user in an LDAP directory, and binds as them. For one thread. */
final class LdapDirectory {
    private static final Logger LOG = LoggerFactory.getLogger(LdapDirectory.class);
    private static final int PATIENCE_MILLIS = 3_000;

    /** Local users sign in on the same thread, so a directory that hangs is left alone for this long. */
    private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(15);

    private final Settings settings;
    private final SSLSocketFactory tls;
    private final Clock clock;
    private long restUntilNanos;

    LdapDirectory(Settings settings, SSLSocketFactory tls, Clock clock) {
        this.settings = settings;
        this.tls = tls;
        this.clock = clock;
        restUntilNanos = clock.nanos();
    }

    /** Empty for a wrong name or password. Throws a 503 if the directory cannot tell. */
    Optional<ProviderIdentity> authenticate(String name, String password) {
        if (clock.nanos() - restUntilNanos >= 0) {
            try (LDAPConnection connection = connect()) {
                // A bind with no password is an anonymous one, and succeeds.
                return password.isEmpty() ? Optional.empty() : authenticate(connection, name, password);
            } catch (LDAPException e) {
                LOG.warn("The directory at {} cannot be used: {}", settings.get(Setting.LDAP_URL), e.getMessage());
                restUntilNanos = clock.nanos() + (e.getResultCode().isConnectionUsable() ? 0 : REST_NANOS);
            }
        }
        throw new ProblemException(
                503,
                "provider",
                "The directory does not answer, or refuses this server. Local users can still sign in.");
    }

    private LDAPConnection connect() throws LDAPException {
        LDAPURL url = new LDAPURL(settings.get(Setting.LDAP_URL));
        LDAPConnectionOptions options = new LDAPConnectionOptions();
        options.setConnectTimeoutMillis(PATIENCE_MILLIS);
        options.setResponseTimeoutMillis(PATIENCE_MILLIS);
        options.setUseSynchronousMode(true);
        options.setSSLSocketVerifier(new HostNameSSLSocketVerifier(true));
        boolean secure = url.getScheme().equals("ldaps");
        LDAPConnection connection =
                new LDAPConnection(secure ? tls : SocketFactory.getDefault(), options, url.getHost(), url.getPort());
        try {
            if (!secure && !url.getHost().matches("localhost|127\\.0\\.0\\.1|::1")) {
                ResultCode started = connection
                        .processExtendedOperation(new StartTLSExtendedRequest(tls))
                        .getResultCode();
                if (!started.equals(ResultCode.SUCCESS)) {
                    throw new LDAPException(started, "it does not offer StartTLS");
                }
            }
            if (!settings.get(Setting.LDAP_BIND_DN).isEmpty()) {
                connection.bind(settings.get(Setting.LDAP_BIND_DN), settings.get(Setting.LDAP_BIND_PASSWORD));
            }
            return connection;
        } catch (LDAPException e) {
            connection.close();
            throw e;
        }
    }

    private Optional<ProviderIdentity> authenticate(LDAPConnection connection, String name, String password)
            throws LDAPException {
        List<SearchResultEntry> found = connection
                .search(
                        settings.get(Setting.LDAP_USER_BASE),
                        SearchScope.SUB,
                        settings.get(Setting.LDAP_USER_FILTER).replace("{user}", Filter.encodeValue(name)),
                        "memberOf")
                .getSearchEntries();
        if (found.size() != 1) {
            return Optional.empty();
        }
        SearchResultEntry user = found.get(0);
        List<String> groups = groupsOf(connection, user, name);
        try {
            connection.bind(user.getDN(), password);
        } catch (LDAPException e) {
            if (e.getResultCode().isConnectionUsable()) {
                return Optional.empty();
            }
            throw e;
        }
        return Optional.of(new ProviderIdentity("ldap " + user.getParsedDN().toNormalizedString(), name, groups));
    }

    /** Each by the first value of its DN. */
    private List<String> groupsOf(LDAPConnection connection, SearchResultEntry user, String name) throws LDAPException {
        String base = settings.get(Setting.LDAP_GROUP_BASE);
        List<String> dns = base.isEmpty()
                ? List.of(requireNonNullElse(user.getAttributeValues("memberOf"), new String[0]))
                : connection
                        .search(
                                base,
                                SearchScope.SUB,
                                Filter.createORFilter(
                                        Filter.createEqualityFilter("member", user.getDN()),
                                        Filter.createEqualityFilter("uniqueMember", user.getDN()),
                                        Filter.createEqualityFilter("memberUid", name)),
                                "1.1")
                        .getSearchEntries()
                        .stream()
                        .map(SearchResultEntry::getDN)
                        .toList();
        List<String> groups = new ArrayList<>();
        for (String dn : dns) {
            groups.add(new DN(dn).getRDN().getAttributeValues()[0]);
        }
        return groups;
    }
}

package io.catamount.server.internal.settings;

import static java.util.Objects.requireNonNull;

import io.catamount.common.mask.Masker;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.remoting.receiver.ReceiverLimits;
import io.catamount.store.internal.location.StoreLocation;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A checked value for every {@link Setting}. Immutable. */
public final class Settings {
    private static final int USUAL_HTTPS_PORT = 8443;

    private final Map<String, Object> values;

    Settings(Map<String, Object> values) {
        this.values = Map.copyOf(values);
    }

    @SuppressWarnings("unchecked") // Each value was made by its setting's parser.
    public <T> T get(Setting<T> setting) {
        return (T) requireNonNull(values.get(setting.name()));
    }

    public RetentionPolicy retention() {
        return new RetentionPolicy(
                get(Setting.TRACE_RETENTION),
                Collections.min(List.of(get(Setting.MINUTE_RETENTION), get(Setting.REPORT_RETENTION))),
                get(Setting.REPORT_RETENTION),
                get(Setting.DISK_CAP),
                get(Setting.SLOW_TRACE));
    }

    public ReportLimits reportLimits() {
        return new ReportLimits(
                get(Setting.MAX_DOMAINS),
                get(Setting.MAX_TYPES),
                get(Setting.MAX_NAMES),
                get(Setting.MAX_HOSTS),
                ReportLimits.defaults().sliceHeapBytes());
    }

    public Masker masker() {
        return get(Setting.MASK) ? Masker.standard(get(Setting.MASK_KEYS), get(Setting.MASK_PATTERN)) : Masker.NONE;
    }

    public NameRules nameRules() {
        return new NameRules(get(Setting.FOLD_NAMES), get(Setting.NAME_PATTERNS));
    }

    /** The advertised addresses as {@code host:port}, with this port for those that have none. */
    public List<String> advertised(int port) {
        return get(Setting.ADVERTISE).stream()
                .map(server -> server.getHostString() + ":" + (server.getPort() == 0 ? port : server.getPort()))
                .toList();
    }

    /** A certificate without https-port also turns HTTPS on, or passwords and tokens would stay in the clear. */
    public Optional<Integer> httpsPort() {
        return get(Setting.HTTPS_PORT)
                .or(() -> get(Setting.TLS_CERT).map(chain -> get(Setting.HTTP_PORT) == 0 ? 0 : USUAL_HTTPS_PORT));
    }

    public boolean isCluster() {
        return !get(Setting.KAFKA).isEmpty();
    }

    public int node() {
        return get(Setting.SERVER_NODE).orElse(0);
    }

    /** Throws {@link SettingException} for settings that do not go together. */
    Settings checked() {
        StoreLocation store;
        try {
            store = new StoreLocation(get(Setting.STORE_MODE), get(Setting.STORE_URL), get(Setting.DATA_DIR));
        } catch (IllegalArgumentException e) {
            throw new SettingException(String.valueOf(e.getMessage()), e);
        }
        require(
                !get(Setting.DEMO) || !store.isShared(),
                "the demo keeps its made-up data in its own directory, and takes no store-mode");
        require(
                !isCluster() || store.isShared(),
                "kafka needs a store that all servers share; give store-mode db or redis, and store-url");
        require(
                !isCluster() || get(Setting.SERVER_NODE).isPresent(),
                "kafka needs server-node, a number that no other server of the cluster has");
        require(
                !isCluster()
                        || !get(Setting.SECRET_KEY).isEmpty()
                        || !get(Setting.ADMIN_TOKEN).isEmpty(),
                "kafka needs a secret-key that all servers share, to encrypt senders' secrets");
        boolean oidc = !get(Setting.OIDC_ISSUER).isEmpty();
        boolean ldap = !get(Setting.LDAP_URL).isEmpty();
        require(
                !oidc
                        || !(get(Setting.OIDC_CLIENT_ID).isEmpty()
                                || get(Setting.PUBLIC_URL).isEmpty()),
                "oidc-issuer needs oidc-client-id, and public-url for the way back");
        require(!ldap || !get(Setting.LDAP_USER_BASE).isEmpty(), "ldap-url needs ldap-user-base");
        require(
                get(Setting.LDAP_BIND_DN).isEmpty()
                        == get(Setting.LDAP_BIND_PASSWORD).isEmpty(),
                "ldap-bind-dn and ldap-bind-password must be given together");
        require(
                !(oidc || ldap) || !get(Setting.GROUP_ROLES).isEmpty(),
                "a provider needs group-roles, such as sre=admin,*=viewer, or nobody could sign in through it");
        boolean bucket = !get(Setting.S3_URL).isEmpty();
        require(
                !bucket || isCluster(),
                "s3-url is for a cluster, and needs kafka; one server keeps its traces in data-dir");
        boolean role = get(Setting.S3_CREDENTIALS).equals("role");
        long keys = Stream.of(Setting.S3_ACCESS_KEY, Setting.S3_SECRET_KEY)
                .filter(key -> !get(key).isEmpty())
                .count();
        require(!bucket || role || keys == 2, "s3-url needs s3-access-key and s3-secret-key, or s3-credentials role");
        require(!role || keys == 0, "s3-credentials role takes no s3-access-key or s3-secret-key");
        return this;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new SettingException(otherwise);
        }
    }

    public ReceiverLimits receiverLimits() {
        return new ReceiverLimits(
                Math.toIntExact(get(Setting.MAX_FRAME)), get(Setting.MAX_CONNECTIONS), get(Setting.IDLE_TIMEOUT));
    }
}

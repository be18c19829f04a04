package io.catamount.client.internal.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.internal.AddressCredentials;
import io.catamount.common.internal.CidrRange;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells the company's own hosts from third parties: a host is the company's if the internet cannot have that name or
 * address, or if the settings name it. It does not use DNS, which could block, and in which a vendor's private link looks
 * private. Immutable.
 */
public final class OwnHosts {
    /** Link-local addresses are left out, since they lead to the cloud provider's services. */
    private static final String PRIVATE_NETWORKS =
            "10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10,127.0.0.0/8,fc00::/7,::1";

    private static final String NAMESPACE_FILE = "/var/run/secrets/kubernetes.io/serviceaccount/namespace";
    private static final int MAX_ADDRESS_CHARS = 2_048;

    /** In brackets, or IPv6 without them, or else up to the port. */
    private static final Pattern HOST =
            Pattern.compile("\\[([^]]*+)]|([\\p{XDigit}.]*+:[\\p{XDigit}.]*+:[\\p{XDigit}:.]*+)$|([^:/?#]*+)");

    private static final Pattern SETTING = Pattern.compile("(?:\\*?\\.)?([\\w-]++(?:\\.[\\w-]++)*+)\\.?");

    /** A last label that is empty, not ASCII, or a number, which is another notation for an address. */
    private static final Pattern NO_PLAIN_LABEL = Pattern.compile("\\d*+|0x.*|[\\w-]*+.+");

    public static final OwnHosts PRIVATE = new OwnHosts("", "");

    private final List<CidrRange> networks = new ArrayList<>();
    /** Each with a dot before it. The empty one stands for all hosts. */
    private final List<String> domains = new ArrayList<>();

    private final String namespace;

    /**
     * @param setting domains, addresses and networks, with commas between
     * @param namespace this pod's, or empty
     * @throws IllegalArgumentException if an item is none of those
     */
    public OwnHosts(String setting, String namespace) {
        this.namespace = namespace;
        for (String item : (PRIVATE_NETWORKS + ",home.arpa," + setting).split("[,\\s]+", -1)) {
            if (!item.isEmpty()) {
                add(item.toLowerCase(Locale.ROOT));
            }
        }
    }

    private void add(String item) {
        CidrRange network = CidrRange.parse(item, NetUtil::createByteArrayFromIpAddressString);
        Matcher domain = SETTING.matcher(item);
        if (network != null) {
            networks.add(network);
        } else if (item.equals("*") || domain.matches()) {
            domains.add(item.equals("*") ? "" : "." + domain.group(1));
        } else {
            throw new IllegalArgumentException("own-hosts takes domains such as example.com and networks such as"
                    + " 198.51.100.0/24, not \"" + item + "\"");
        }
    }

    public static String namespaceOfThisPod() {
        try {
            return new String(Files.readAllBytes(Paths.get(NAMESPACE_FILE)), UTF_8).trim();
        } catch (IOException notInKubernetes) {
            return "";
        }
    }

    /** The address is a host, with or without a port, or a URL. */
    public boolean has(String address) {
        String host = hostOf(address);
        byte[] numbers = NetUtil.createByteArrayFromIpAddressString(host);
        if (domains.contains("")
                || (numbers != null && networks.stream().anyMatch(network -> network.contains(numbers)))) {
            return true;
        }
        String dotted = "." + host;
        return numbers == null && (domains.stream().anyMatch(dotted::endsWith) || isPrivateName(host));
    }

    private boolean isPrivateName(String host) {
        int dot = host.lastIndexOf('.');
        String last = host.substring(dot + 1);
        // A namespace may have the name of a top-level domain, and Kubernetes resolves service.namespace first.
        boolean inNamespace = last.equals(namespace) && host.indexOf('.') == dot;
        return !NO_PLAIN_LABEL.matcher(last).matches() && (dot < 0 || inNamespace || !TopLevelDomains.has(last));
    }

    private static String hostOf(String address) {
        byte[] text = address.substring(0, Math.min(address.length(), MAX_ADDRESS_CHARS))
                .trim()
                .getBytes(UTF_8);
        int start = AddressCredentials.startOfHost(text, 0, text.length);
        Matcher parts = HOST.matcher(new String(text, start, text.length - start, UTF_8));
        String host = !parts.lookingAt() ? "" : parts.group(parts.start(1) >= 0 ? 1 : parts.start(2) >= 0 ? 2 : 3);
        return (host.endsWith(".") ? host.substring(0, host.length() - 1) : host).toLowerCase(Locale.ROOT);
    }
}

package io.catamount.compat.internal;

import com.dianping.cat.Cat;
import com.dianping.cat.configuration.client.entity.ClientConfig;
import com.dianping.cat.configuration.client.entity.Domain;
import com.dianping.cat.configuration.client.entity.Server;
import io.catamount.client.Catamount;
import io.catamount.client.CatamountBuilder;
import java.io.File;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The domain and the servers: from code, else the client's own properties and variables, else CAT's files. */
final class CompatSettings {
    static final String UNKNOWN_DOMAIN = "Unknown";

    final String domain;
    final String servers;
    final String address;
    final boolean enabled;

    /** @param file null for the usual {@code client.xml}, which need not exist */
    CompatSettings(ClientConfig inCode, @Nullable File file) {
        String givenDomain = or(domainOf(inCode).getId(), own("domain"));
        String givenServers = or(serversOf(inCode), own("servers"));
        File usual = new File(Cat.getCatHome(), "client.xml");
        boolean needed = givenDomain.isEmpty() || givenServers.isEmpty();
        ClientConfig inFile = file != null
                ? ClientFiles.clientXml(file)
                : needed && usual.exists() ? ClientFiles.clientXml(usual) : new ClientConfig();

        servers = or(givenServers, serversOf(inFile));
        String named = or(givenDomain, domainOf(inFile).getId());
        named = named.isEmpty() ? ClientFiles.applicationName() : named;
        named = named.isEmpty() ? or(domainOf(ClientFiles.bundledClientXml()).getId(), "") : named;
        domain = or(named, UNKNOWN_DOMAIN);
        // A machine's file may list several applications.
        Domain entry = inFile.getDomains().getOrDefault(domain, new Domain());
        address = or(domainOf(inCode).getIp(), or(own("address"), entry.getIp()));
        enabled = inCode.isEnabled()
                && domainOf(inCode).isEnabled()
                && inFile.isEnabled()
                && entry.isEnabled()
                && (!servers.isEmpty() || inFile.getServers().isEmpty());
        if (enabled && named.isEmpty() && servers.isEmpty()) {
            throw new IllegalArgumentException(
                    "no domain is set; set app.name in META-INF/app.properties, or cat.domain"
                            + " or CAT_DOMAIN, and list the servers in " + usual);
        }
    }

    /** The builder takes an empty value for an absent one. */
    CatamountBuilder builder() {
        return Catamount.builder().domain(domain).servers(servers).address(address);
    }

    private static Domain domainOf(ClientConfig config) {
        return config.getDomains().values().stream().findFirst().orElseGet(Domain::new);
    }

    private static String serversOf(ClientConfig config) {
        return config.getServers().stream()
                .filter(server -> server.isEnabled() && !or(server.getIp(), "").isEmpty())
                .map(CompatSettings::endpoint)
                .collect(Collectors.joining(","));
    }

    private static String endpoint(Server server) {
        String host = server.getIp().trim();
        return (host.matches("[^\\[]*:.*:.*") ? "[" + host + "]" : host) + ":" + server.getPort();
    }

    private static String own(String name) {
        return or(System.getProperty("cat." + name), System.getenv("CAT_" + name.toUpperCase(Locale.ROOT)));
    }

    private static String or(@Nullable String first, @Nullable String second) {
        return first != null && !first.trim().isEmpty() ? first.trim() : second == null ? "" : second.trim();
    }
}

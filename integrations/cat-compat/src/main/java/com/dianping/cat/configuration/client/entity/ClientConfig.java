package com.dianping.cat.configuration.client.entity;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What {@code client.xml} holds. The mode is not used. */
public class ClientConfig {
    private final Map<String, Domain> domains = new LinkedHashMap<>();
    private final List<Server> servers = new ArrayList<>();
    private String mode;
    private Boolean enabled = true;

    public ClientConfig() {}

    public String getMode() {
        return mode;
    }

    public ClientConfig setMode(String value) {
        mode = value;
        return this;
    }

    public Boolean getEnabled() {
        return enabled;
    }

    public ClientConfig setEnabled(Boolean value) {
        enabled = value;
        return this;
    }

    public boolean isEnabled() {
        return !Boolean.FALSE.equals(enabled);
    }

    public ClientConfig addDomain(Domain domain) {
        domains.put(domain.getId(), domain);
        return this;
    }

    public ClientConfig addServer(Server server) {
        servers.add(server);
        return this;
    }

    public Map<String, Domain> getDomains() {
        return domains;
    }

    public List<Server> getServers() {
        return servers;
    }
}

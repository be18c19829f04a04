package com.dianping.cat.configuration.client.entity;

/** An application's name, and the address to report for it. */
public class Domain {
    private String id;
    private String ip;
    private Boolean enabled = true;

    public Domain() {}

    public Domain(String id) {
        this.id = id;
    }

    public String getId() {
        return id;
    }

    public Domain setId(String value) {
        id = value;
        return this;
    }

    public String getIp() {
        return ip;
    }

    public Domain setIp(String value) {
        ip = value;
        return this;
    }

    public Boolean getEnabled() {
        return enabled;
    }

    public Domain setEnabled(Boolean value) {
        enabled = value;
        return this;
    }

    public boolean isEnabled() {
        return !Boolean.FALSE.equals(enabled);
    }
}

package com.dianping.cat.configuration.client.entity;

/** A server to send to. Its HTTP port is not used, as this client asks no router. */
public class Server {
    private String ip;
    private int port = 2280;
    private int httpPort = 8080;
    private Boolean enabled = true;

    public Server() {}

    public Server(String ip) {
        this.ip = ip;
    }

    public String getIp() {
        return ip;
    }

    public Server setIp(String value) {
        ip = value;
        return this;
    }

    public int getPort() {
        return port;
    }

    public Server setPort(int value) {
        port = value;
        return this;
    }

    public int getHttpPort() {
        return httpPort;
    }

    public Server setHttpPort(int value) {
        httpPort = value;
        return this;
    }

    public Boolean getEnabled() {
        return enabled;
    }

    public Server setEnabled(Boolean value) {
        enabled = value;
        return this;
    }

    public boolean isEnabled() {
        return !Boolean.FALSE.equals(enabled);
    }
}

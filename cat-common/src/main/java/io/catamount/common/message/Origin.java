package io.catamount.common.message;

/** The process that made a tree. Any part may be empty. */
public final class Origin {
    private final String domain;
    private final String hostName;
    private final String address;

    public Origin(String domain, String hostName, String address) {
        this.domain = domain;
        this.hostName = hostName;
        this.address = address;
    }

    /** The service: its name, or its {@link ServiceKey} if it has an environment or a namespace. */
    public String domain() {
        return domain;
    }

    public String hostName() {
        return hostName;
    }

    /** The IP address that the client gave for itself. */
    public String address() {
        return address;
    }

    /** What reports call the machine: its address, or its name when it gave no address. */
    public String host() {
        return address.isEmpty() ? hostName : address;
    }
}

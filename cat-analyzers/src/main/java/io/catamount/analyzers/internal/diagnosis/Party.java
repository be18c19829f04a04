package io.catamount.analyzers.internal.diagnosis;

/**
 * One end of a call, which can be to blame.
 *
 * @param kind service, address, database, cache or queue, as in the dependency report
 * @param name of a service, its key
 */
record Party(String kind, String name) {
    static final String SERVICE = "service";

    static Party service(String domain) {
        return new Party(SERVICE, domain);
    }

    boolean isService() {
        return kind.equals(SERVICE);
    }
}

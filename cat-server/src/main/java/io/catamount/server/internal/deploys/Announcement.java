package io.catamount.server.internal.deploys;

/**
 * A change that a pipeline or a person has announced. It is stored.
 *
 * @param domain the service's key
 * @param version empty for a change that brings none
 */
record Announcement(String domain, long time, String version, String description, String author) {}

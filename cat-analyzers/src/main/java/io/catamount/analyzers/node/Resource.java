package io.catamount.analyzers.node;

/** What a node counts the calls of, such as {@code URL /pay}. */
public record Resource(String type, String name) {}

package io.catamount.server.internal.config;

/** A setting's value as it was typed, and a phrase for where, such as {@code CAT_PORT} or a file and line. */
record Given(String text, String where) {}

package io.catamount.server.internal.settings;

/** A setting's value as it was typed, and a phrase for where, such as {@code CAT_PORT} or a file and line. */
record SettingValue(String text, String where) {}

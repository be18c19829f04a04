package io.catamount.server.internal.settings;

/** A setting is wrong. The message names it and says where it was given. */
public final class SettingException extends RuntimeException {
    public SettingException(String message) {
        super(message);
    }

    public SettingException(String message, Throwable cause) {
        super(message, cause);
    }
}

package io.catamount.alerting.internal.sender.types;

/** One of a sender's settings is refused. The message is a sentence that names the setting and quotes no secret. */
public final class BadSettingException extends IllegalArgumentException {
    private final String setting;

    public BadSettingException(String setting, String message) {
        super(message);
        this.setting = setting;
    }

    public String setting() {
        return setting;
    }
}

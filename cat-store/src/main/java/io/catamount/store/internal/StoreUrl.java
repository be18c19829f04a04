package io.catamount.store.internal;

/** The address of a store's server. The text may hold a password, which {@link #toString} leaves out. */
public record StoreUrl(String text) {
    /** A driver's message, with the password taken out wherever it quotes this URL. */
    public String withoutSecrets(String message) {
        return message.replace(text.replaceFirst("^jdbc:\\w+:", ""), toString().replaceFirst("^jdbc:\\w+:", ""));
    }

    @Override
    public String toString() {
        return text.replaceFirst("^(rediss?://).*@", "$1").replaceFirst("\\?.*", "");
    }
}

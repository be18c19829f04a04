package io.catamount.catctl.catimport;

/** Something cannot be read or imported. The message is all that the user needs. */
public final class ImportException extends RuntimeException {
    ImportException(String message) {
        super(message);
    }

    public ImportException(String message, Throwable cause) {
        super(message, cause);
    }
}

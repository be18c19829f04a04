package io.catamount.consumer;

import java.io.IOException;

/** Stored data that a later release wrote. It has been left as it was. */
public final class NewerFormatException extends IOException {
    public NewerFormatException(Object what, long found, long supported) {
        super(what + " has format " + found + ", and this release reads up to format " + supported
                + "; run the newer release");
    }
}

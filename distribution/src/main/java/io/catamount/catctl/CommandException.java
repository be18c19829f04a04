package io.catamount.catctl;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** An error whose message is all that the user needs. */
final class CommandException extends RuntimeException {
    CommandException(String message) {
        super(message);
    }

    CommandException(String message, Throwable cause) {
        super(message, cause);
    }

    static CommandException of(String outcome, Exception cause) {
        String why = cause instanceof NoSuchFileException
                ? cause.getMessage() + " does not exist"
                : cause instanceof AccessDeniedException
                        ? "no permission to use " + cause.getMessage()
                        : cause.getMessage();
        return new CommandException(outcome + ": " + why, cause);
    }
}

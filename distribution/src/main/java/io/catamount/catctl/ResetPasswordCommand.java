package io.catamount.catctl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Console;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** No flag takes the password, as it would show in the process list and the shell's history. */
@Command(
        name = "reset-password",
        description = "Set a user's password, and sign them out. It is asked for, or read from standard input.")
final class ResetPasswordCommand extends ServerCommand {
    /** Well above what the server allows, so that a long password is refused rather than cut. */
    private static final int MAX_BYTES = 8 << 10;

    @Parameters(paramLabel = "NAME", description = "The user.")
    String name = "";

    @Override
    @SuppressWarnings("SystemConsoleNull") // isTerminal covers the JDKs where it is never null.
    public void run() {
        ApiClient api = connect();
        Console console = System.console();
        String password = console != null && isTerminal(console) ? askTwice(console) : readInput();
        JsonNode user = api.put("users/" + ApiClient.escape(name), Map.of("password", password))
                .json();
        spec.commandLine()
                .getOut()
                .println(TerminalText.safe(user.path("name").asText()) + " has a new password, and is signed out.");
    }

    /** From Java 22 there can be a console without a terminal, and only since then a way to ask. */
    private static boolean isTerminal(Console console) {
        try {
            return (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }

    private static String askTwice(Console console) {
        char[] password = console.readPassword("New password: ");
        if (password == null || !Arrays.equals(password, console.readPassword("Again: "))) {
            throw new CommandException("the password was not given twice alike; nothing was changed");
        }
        return new String(password);
    }

    private static String readInput() {
        try {
            String text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(System.in.readNBytes(MAX_BYTES)))
                    .toString();
            if (text.lines().count() != 1) {
                throw new CommandException("standard input must be the new password, on one line");
            }
            return text.lines().findFirst().orElseThrow();
        } catch (CharacterCodingException e) {
            throw new CommandException("standard input is not UTF-8 text", e);
        } catch (IOException e) {
            throw new CommandException("cannot read standard input: " + e.getMessage(), e);
        }
    }
}

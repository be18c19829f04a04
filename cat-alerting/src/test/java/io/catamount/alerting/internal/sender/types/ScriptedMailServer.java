package io.catamount.alerting.internal.sender.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** An SMTP server on loopback that refuses the addresses that a test names, which GreenMail cannot do. */
final class ScriptedMailServer implements AutoCloseable {
    /** By the address of a sender or a recipient. Any other gets a 250. */
    final Map<String, String> replies = new ConcurrentHashMap<>();

    private final Map<String, List<String>> mailboxes = new ConcurrentHashMap<>();
    private final ServerSocket listener = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());

    ScriptedMailServer() throws IOException {
        Thread thread = new Thread(this::serve, "scripted-mail");
        thread.setDaemon(true);
        thread.start();
    }

    int port() {
        return listener.getLocalPort();
    }

    /** The subjects of the mails that this address has received, in order. */
    List<String> mailbox(String address) {
        return mailboxes.computeIfAbsent(address, absent -> new CopyOnWriteArrayList<>());
    }

    private void serve() {
        while (!listener.isClosed()) {
            try (Socket socket = listener.accept()) {
                converse(
                        new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)),
                        new PrintStream(socket.getOutputStream(), true, UTF_8));
            } catch (IOException closed) {
                // The client hung up, or the test is over.
            }
        }
    }

    private void converse(BufferedReader in, PrintStream out) throws IOException {
        List<String> recipients = new ArrayList<>();
        out.print("220 ready\r\n");
        for (String line = in.readLine(); line != null && !line.equals("QUIT"); line = in.readLine()) {
            String address = line.replaceAll(".*<|>.*", "");
            String reply = replies.getOrDefault(address, "250 ok");
            if (line.startsWith("RCPT") && reply.startsWith("250")) {
                recipients.add(address);
            } else if (line.equals("DATA")) {
                out.print("354 go on\r\n");
                for (String text = in.readLine(); text != null && !text.equals("."); text = in.readLine()) {
                    for (String recipient : text.startsWith("Subject: ") ? recipients : List.<String>of()) {
                        mailbox(recipient).add(text.substring("Subject: ".length()));
                    }
                }
            }
            out.print(reply + "\r\n");
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}

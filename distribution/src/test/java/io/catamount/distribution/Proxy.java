package io.catamount.distribution;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** One port on loopback for servers that come and go, with connections that a test can break. Safe for any thread. */
final class Proxy implements AutoCloseable {
    private static final int NOWHERE = 0;

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private volatile int target = NOWHERE;
    private volatile boolean losingReplies;
    private volatile boolean lostReply;

    /** It hangs up on every connection until it is given a server. */
    Proxy() throws IOException {
        inBackground(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    void leadTo(ServerProcess server) {
        target = server.port();
    }

    /** For new connections. Call it before a server ends, since anyone may get its port afterwards. */
    void leadNowhere() {
        target = NOWHERE;
    }

    /** Discards what the server says, until the next cut. */
    void loseReplies() {
        lostReply = false;
        losingReplies = true;
    }

    boolean hasLostAReply() {
        return lostReply;
    }

    synchronized void cut() {
        sockets.forEach(this::hangUp);
        losingReplies = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }

    private void accept() {
        try {
            while (true) {
                join(listener.accept());
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private synchronized void join(Socket client) {
        int port = target;
        if (port == NOWHERE) {
            hangUp(client);
            return;
        }
        try {
            Socket server = new Socket(listener.getInetAddress(), port);
            sockets.addAll(List.of(client, server));
            inBackground(() -> copy(client, server, false));
            inBackground(() -> copy(server, client, true));
        } catch (IOException serverIsDown) {
            hangUp(client);
        }
    }

    private void copy(Socket from, Socket to, boolean replies) {
        byte[] buffer = new byte[16 << 10];
        try {
            for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
                if (replies && losingReplies) {
                    lostReply = true;
                } else {
                    to.getOutputStream().write(buffer, 0, length);
                }
            }
        } catch (IOException broken) {
            // Passed on below, like an orderly end.
        }
        hangUp(from);
        hangUp(to);
    }

    private void hangUp(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "proxy");
        thread.setDaemon(true);
        thread.start();
    }
}

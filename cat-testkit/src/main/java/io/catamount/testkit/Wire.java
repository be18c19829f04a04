package io.catamount.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;

/** A TCP connection to a port on loopback. */
public final class Wire implements AutoCloseable {
    private final Socket socket;

    public Wire(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(60_000);
    }

    /** Connects, writes and closes. */
    public static void send(int port, List<byte[]> frames) throws IOException {
        try (Wire wire = new Wire(port)) {
            for (byte[] frame : frames) {
                wire.write(frame);
            }
        }
    }

    public void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    public void writeInPieces(byte[] bytes, int pieceBytes) throws IOException {
        for (int at = 0; at < bytes.length; at += pieceBytes) {
            socket.getOutputStream().write(bytes, at, Math.min(pieceBytes, bytes.length - at));
        }
    }

    /** Waits for the other side to close, and returns all that it wrote. */
    public String readUntilClosed() throws IOException {
        try {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        } catch (SocketException reset) {
            return "";
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}

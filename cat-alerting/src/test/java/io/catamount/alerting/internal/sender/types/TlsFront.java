package io.catamount.alerting.internal.sender.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** Gives a plain mail server on loopback TLS or STARTTLS, with a certificate of the test's choosing. */
final class TlsFront implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    TlsFront(SSLContext tls, boolean startTls, int mailPort) throws IOException {
        threads.execute(() -> {
            while (!listener.isClosed()) {
                try (Socket client = listener.accept();
                        Socket mail = new Socket(InetAddress.getLoopbackAddress(), mailPort)) {
                    if (startTls) {
                        write(client, readLine(mail));
                        readLine(client);
                        write(client, "250-front\r\n250 STARTTLS\r\n");
                        readLine(client);
                        write(client, "220 go ahead\r\n");
                    }
                    SSLSocket secure = (SSLSocket) tls.getSocketFactory().createSocket(client, null, true);
                    secure.startHandshake();
                    threads.execute(() -> copy(mail, secure));
                    copy(secure, mail);
                } catch (IOException ignored) {
                    // The client refused the certificate, or the test is over.
                }
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    private static void copy(Socket from, Socket to) {
        try {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException ignored) {
            // One side hung up.
        }
    }

    private static String readLine(Socket socket) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = socket.getInputStream().read();
                c >= 0 && c != '\n';
                c = socket.getInputStream().read()) {
            line.append((char) c);
        }
        return line + "\n";
    }

    private static void write(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}

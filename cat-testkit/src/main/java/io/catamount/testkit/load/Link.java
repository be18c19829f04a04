package io.catamount.testkit.load;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;

/** One connection of a {@link Load}, used only by its thread. Closing it sends whatever it still holds. */
public interface Link extends Closeable {
    /** Opens each of a load's connections. */
    interface Connector {
        Link connect() throws IOException;
    }

    /** Takes whole NT1 frames, each after its length, or none. The array is reused. */
    void write(byte[] frames, int length) throws IOException;

    /** Sends the frames as they are, to a port on loopback. */
    static Link nt1(int port) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        return new Link() {
            @Override
            public void write(byte[] frames, int length) throws IOException {
                socket.getOutputStream().write(frames, 0, length);
            }

            @Override
            public void close() throws IOException {
                socket.close();
            }
        };
    }
}

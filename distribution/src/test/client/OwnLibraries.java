import com.google.protobuf.StringValue;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.Version;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.TimeUnit;

/** An application's own use of an older Netty and protobuf: it serves itself one message over loopback. */
public final class OwnLibraries {
    /** Returns the message, which is the version of Netty that sent it. */
    public static String use() throws Exception {
        String version = Version.identify().get("netty-transport").artifactVersion();
        NioEventLoopGroup loop = new NioEventLoopGroup(1);
        try {
            InetSocketAddress address = (InetSocketAddress) new ServerBootstrap()
                    .group(loop)
                    .channel(NioServerSocketChannel.class)
                    .childHandler(new ChannelInboundHandlerAdapter() {
                        @Override
                        public void channelActive(ChannelHandlerContext context) {
                            context.writeAndFlush(Unpooled.wrappedBuffer(StringValue.of(version).toByteArray()))
                                    .addListener(ChannelFutureListener.CLOSE);
                        }
                    })
                    .bind("127.0.0.1", 0)
                    .sync()
                    .channel()
                    .localAddress();
            try (Socket socket = new Socket(address.getAddress(), address.getPort())) {
                return StringValue.parseFrom(socket.getInputStream()).getValue();
            }
        } finally {
            loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).sync();
        }
    }
}

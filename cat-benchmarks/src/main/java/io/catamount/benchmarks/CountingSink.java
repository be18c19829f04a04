package io.catamount.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.Spans;
import io.catamount.remoting.codec.MessageCodec;
import io.catamount.remoting.codec.NativeMessageCodec;
import io.catamount.remoting.rpc.BodyTypes;
import io.catamount.remoting.rpc.NettyRemotingServer;
import io.catamount.remoting.rpc.RemotingOptions;
import io.catamount.remoting.schema.Welcome;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;

/**
 * Stands in for all four libraries' servers, on loopback and outside the measured JVMs. It decodes what they send, and
 * counts the bytes, less HTTP's headers, and the trees of which every span came.
 */
final class CountingSink implements AutoCloseable {
    static final String HOST = "127.0.0.1";
    static final String OTLP_PATH = "/v1/traces";
    static final String ZIPKIN_PATH = "/api/v2/spans";
    static final String TOTALS_PATH = "/totals";

    // The numbers of the protobuf fields that lead from a request to its spans' trace ids.
    private static final List<Integer> OTLP_TRACE_IDS = List.of(1, 2, 2, 1);
    private static final List<Integer> ZIPKIN_TRACE_IDS = List.of(1, 1);

    private final AtomicLong wholeTrees = new AtomicLong();
    private final AtomicLong wireBytes = new AtomicLong();

    /** Only the HTTP server's one thread touches it. */
    private final Map<ByteString, Integer> spansOfPartialTraces = new HashMap<>();

    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final NettyRemotingServer remoting = new NettyRemotingServer(RemotingOptions.DEFAULT);
    private final HttpServer http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final int v1Port;
    private final int nt1Port;

    CountingSink() throws IOException {
        byte[] welcome = Welcome.newBuilder()
                .setWindowBytes(2 << 20)
                .setBlockVersion(2)
                .build()
                .toByteArray();
        remoting.registerProcessor(
                BodyTypes.REGISTER, (peer, message) -> CompletableFuture.completedFuture(welcome), null);
        remoting.registerProcessor(
                BodyTypes.BATCH,
                (peer, message) -> {
                    countTrees(Block.parse(message.body()));
                    return CompletableFuture.completedFuture(new byte[0]);
                },
                null);
        v1Port = listen(remoting::adopt);
        nt1Port = listen(channel -> channel.pipeline()
                .addLast(
                        new LengthFieldBasedFrameDecoder(16 << 20, 0, Integer.BYTES, 0, Integer.BYTES),
                        new Nt1Reader()));

        String routes = """
                {"kvs":{"routers":"%s:%d;","sample":"1.0","block":"false",\
                "startTransactionTypes":"Cache.;Squirrel.","matchTransactionTypes":"SQL"}}""".formatted(HOST, nt1Port);
        http.createContext("/cat/s/router", exchange -> reply(exchange, routes));
        http.createContext(OTLP_PATH, exchange -> takeSpans(exchange, OTLP_TRACE_IDS));
        http.createContext(ZIPKIN_PATH, exchange -> takeSpans(exchange, ZIPKIN_TRACE_IDS));
        http.createContext(
                TOTALS_PATH,
                exchange -> reply(exchange, new RunTotals(0, 0, 0, wholeTrees.get(), wireBytes.get()).format()));
        http.start();
    }

    static String url(int port, String path) {
        return "http://" + HOST + ":" + port + path;
    }

    String v1Address() {
        return HOST + ":" + v1Port;
    }

    /** The options by which a measured JVM finds the sink. */
    List<String> javaOptions() {
        return List.of(
                "-Dsink.v1=" + v1Port,
                "-Dsink.nt1=" + nt1Port,
                "-Dsink.http=" + http.getAddress().getPort());
    }

    @Override
    public void close() {
        http.stop(0);
        remoting.close();
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private int listen(Consumer<Channel> setUp) {
        Channel listener = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new ByteCounter());
                        setUp.accept(channel);
                    }
                })
                .bind(HOST, 0)
                .syncUninterruptibly()
                .channel();
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    private void countTrees(Block block) {
        Spans spans = block.spans();
        for (int tree = 0; tree < block.treeCount(); tree++) {
            int root = spans.root(tree);
            if (spans.end(root) - root == TracingClient.SPANS_PER_TREE
                    && spans.label(root).name().equals(TracingClient.ROOT_NAME)) {
                wholeTrees.incrementAndGet();
            }
        }
    }

    private void takeSpans(HttpExchange exchange, List<Integer> pathToTraceIds) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();
        wireBytes.addAndGet(body.length);
        if ("gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"))) {
            body = new GZIPInputStream(new ByteArrayInputStream(body)).readAllBytes();
        }
        countSpans(CodedInputStream.newInstance(body), pathToTraceIds, 0);
        reply(exchange, "");
    }

    private void countSpans(CodedInputStream message, List<Integer> path, int depth) throws IOException {
        for (int tag = message.readTag(); tag != 0; tag = message.readTag()) {
            if (WireFormat.getTagFieldNumber(tag) != path.get(depth)) {
                message.skipField(tag);
            } else if (depth < path.size() - 1) {
                int outer = message.pushLimit(message.readRawVarint32());
                countSpans(message, path, depth + 1);
                message.popLimit(outer);
            } else {
                ByteString traceId = message.readBytes();
                if (spansOfPartialTraces.merge(traceId, 1, Integer::sum) == TracingClient.SPANS_PER_TREE) {
                    spansOfPartialTraces.remove(traceId);
                    wholeTrees.incrementAndGet();
                }
            }
        }
    }

    private static void reply(HttpExchange exchange, String text) throws IOException {
        try (exchange) {
            byte[] body = text.getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length == 0 ? -1 : body.length);
            if (body.length > 0) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    private final class ByteCounter extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            wireBytes.addAndGet(((ByteBuf) bytes).readableBytes());
            context.fireChannelRead(bytes);
        }
    }

    private final class Nt1Reader extends SimpleChannelInboundHandler<ByteBuf> {
        private final MessageCodec codec = new NativeMessageCodec();
        private final BlockBuilder builder = new BlockBuilder();

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
            byte[] bytes = ByteBufUtil.getBytes(frame);
            codec.decode(bytes, codec.magic().length(), bytes.length, System.currentTimeMillis(), builder.writer());
            builder.writer().commit();
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            if (!builder.isEmpty()) {
                countTrees(builder.seal());
            }
        }
    }
}

package io.catamount.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.block.BlockBuilder;
import io.catamount.otlp.internal.decode.JsonToProtobuf;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.remoting.codec.MessageCodec;
import io.catamount.remoting.codec.NativeMessageCodec;
import io.catamount.remoting.rpc.BodyTypes;
import io.catamount.remoting.rpc.Compressor;
import io.catamount.remoting.rpc.ProtocolV1Encoder;
import io.catamount.remoting.rpc.RpcMessage;
import io.catamount.server.internal.prometheus.RemoteReads;
import io.catamount.testkit.Call;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sound inputs for each {@link FuzzTarget}, from which the fuzzer sets out. */
public final class FuzzSeeds {
    private static final long AT = TestServer.NOW;

    private FuzzSeeds() {}

    /** Writes them to a folder for each target, under the one given. */
    public static void main(String[] arguments) throws IOException {
        for (FuzzTarget target : FuzzTarget.values()) {
            Path folder = Files.createDirectories(Path.of(arguments[0], target.name()));
            for (byte[] seed : of(target)) {
                Files.write(folder.resolve("seed" + Arrays.hashCode(seed)), seed);
            }
        }
    }

    static Call request() {
        return Call.transaction("URL", "/order/17", AT, 9_000_000)
                .status("500")
                .data("password=x&card=4111111111111111")
                .with(
                        Call.transaction("SQL", "select * from t where a = 'b'", AT, 10)
                                .with(Call.event("SQL.Database", "jdbc:mysql://u:p@db/shop", AT)),
                        Call.transaction("Call", "stock", AT, 10)
                                .with(
                                        Call.event("Call.app", "stock", AT),
                                        Call.event("RemoteCall", "x", AT).data("shop-0a000001-1-2")),
                        Call.transaction("Cache.redis", "cart:get", AT, 10).data("@3;1;60;1,2|5,1;"),
                        Call.event("Error", "java.io.IOException", AT)
                                .status("ERROR")
                                .data("java.io.IOException: no\n\tat a.B.c(B.java:1)"));
    }

    static List<byte[]> of(FuzzTarget target) {
        Sender shop = new Sender("shop");
        return switch (target) {
            case NT1 ->
                List.of(
                        payload(shop.binary(request())),
                        payload(LoneRecords.metric("shop", AT, "orders", "S,C", "1,2.5")),
                        payload(
                                LoneRecords.heartbeat(
                                        "shop",
                                        "h",
                                        AT,
                                        "<status><memory max='9'><gc name='g' count='1' time='2'/></memory><extension id='x'><extensionDetail id='y' value='1'/></extension></status>")));
            case PT1 -> List.of(payload(shop.text(request(), ZoneOffset.UTC)));
            case NM1 -> List.of(payload(LoneRecords.metric("shop", AT, "orders", "C", "1")));
            case V1_FRAME ->
                Stream.of(Compressor.values()).map(FuzzSeeds::frame).toList();
            case V1_BLOCK -> List.of(block(), V1Client.block(1));
            case OTLP ->
                List.of(
                        picking(
                                OtlpSignal.TRACES,
                                Otlp.traces("shop", Otlp.url(1, 1, 0, "/a"), Otlp.sql(1, 2, 1), Otlp.call(1, 3, 9))
                                        .toByteArray()),
                        picking(OtlpSignal.METRICS, JsonToProtobuf.convert(OtlpSignal.METRICS, metrics())),
                        picking(OtlpSignal.LOGS, JsonToProtobuf.convert(OtlpSignal.LOGS, logs())));
            case OTLP_JSON ->
                List.of(
                        picking(OtlpSignal.METRICS, metrics()),
                        picking(OtlpSignal.LOGS, logs()),
                        picking(OtlpSignal.TRACES, json("""
{'resourceSpans':[{'scopeSpans':[{'spans':[{'traceId':'0af1b2c3d4e5f60718293a4b5c6d7e8f','spanId':'0af1b2c3d4e5f607','kind':2,'name':'a','startTimeUnixNano':'NANOS','endTimeUnixNano':NANOS,
'attributes':[{'key':'a','value':{'arrayValue':{'values':[{'doubleValue':1.5},{'bytesValue':'AA=='}]}}}],'events':[{'name':'exception'}],'status':{'code':2}}]}]}]}""")));
            case NAMES ->
                texts(
                        "/user/17/0af1b2c3-d4e5-f607-1829-3a4b5c6d7e8f?token=a",
                        "SELECT /* c */ \"a\" FROM `t` WHERE b IN (1, 'x''y') -- z",
                        "jdbc:mysql://u:p@h/d?password=x",
                        "00-0af1b2c3d4e5f60718293a4b5c6d7e8f-0af1b2c3d4e5f607-01",
                        "shop-0a000001-491625-17");
            case SETTINGS ->
                texts(
                        "port: 1\ndisk-cap: 1.5GB\ndata-dir: a\nslow-calls: {a/sql: 2s}\nname-patterns: ['URL=/a/{b}/*']\ndomain-sample: {a: 0.5}\nmask-pattern: a+\nadvertise: [a:1]\ntrace-retention: 2d\nstore-mode: redis\nstore-url: redis://a\nkafka: [k:1]\nserver-node: 1\n");
            case SENTINEL ->
                List.of(
                        json(
                                "[{'resource':'a','count':5,'grade':1,'controlBehavior':3,'limitApp':'b'},{'resource':'b','grade':0,'count':9,'timeWindow':1,'slowRatioThreshold':0.5},{'qps':1},{'resource':'c','paramIdx':0,'count':1,'paramFlowItemList':[{'object':'x','count':2}]}]"));
            case IMPORTED_HOUR -> List.of(json("""
                        'report':'transaction','rows':[{'type':'SQL','name':'select 1','host':'h','count':2,'failures':1,'durationsMs':[3,1,2,5],'percentilesMs':[1,2,2,2,2,2]}],
                        'subtotals':[{'type':'SQL','host':'h','count':2,'durationsMs':[3,1,2,5],'minutes':[[1,2,1,3,1,2]]}]}"""), json("""
                        'report':'problem','rows':[{'kind':'long-sql','type':'SQL','name':'a','host':'h','count':2,'steps':[[100,2]],'minutes':[[1,2,0]]}]}"""));
            case RULES -> texts("""
rules:
- {name: a, domain: 's*', source: transaction, where: {type: URL}, except: {name: [b]}, per: [name], conditions: [{measure: p99, risePercent: 5, against: yesterday, minutes: 3, hours: 09:00-17:00}]}
limits: {shop: [{name: a, kind: rate, limit: 1, shared: true}]}
                dashboards: [{name: a, title: b, service: shop, range: 3h, panels: [{page: transactions, panel: table, width: half, params: {type: URL, by: name}}, {page: explore, panel: heat-map, service: '*', params: {where.a: b}}]}]
""");
            case JAEGER_QUERY ->
                oneForEachRoute(
                        "service=shop&operation=GET /order/{num}&tags={\"error\":\"true\"}&tag=cat.type:URL&minDuration=1m0.5s&maxDuration=1h&start=1&end=99999999999999999&lookback=2d&limit=5",
                        "endTs=1773140000000&lookback=99999999999999999&service=shop");
            case MCP ->
                Stream.of(
                                "'initialize','params':{'protocolVersion':'2025-06-18','capabilities':{},'clientInfo':{'name':'a','version':'1'}}",
                                "'tools/list','params':{'cursor':'a'}",
                                "'tools/call','params':{'name':'report','arguments':{'report':'cross','domain':'shop','where':{'caller':'shop'},'by':['method'],'sort':'client.p99Ms','minutes':5,'step':'minute','limit':2.0}}",
                                "'tools/call','params':{'name':'explore','arguments':{'not':{'a':null},'minMs':0.5,'from':'2026-03-10T10:00Z'}}",
                                "'tools/call','params':{'name':'deploys','arguments':{'to':'2026-03-10T11:00Z'}}",
                                "'tools/call','params':{'name':'trace','arguments':{'id':'shop-0a000001-1-2'}}")
                        .map(rest -> json("{'jsonrpc':'2.0','id':1,'method':" + rest + "}"))
                        .toList();
            case REMOTE_READ -> {
                byte[] request = RemoteReads.request(RemoteReads.query(
                        AT - TestServer.HOUR,
                        AT,
                        "__name__=~catamount_.*",
                        "domain=shop",
                        "name!~(a|b){2}[c-e]+",
                        "le!=1.0"));
                yield List.of(request, RemoteReads.compress(request));
            }
            case QUERY ->
                oneForEachRoute(
                        "domain=shop&from=2026-03-10T10:00Z&to=1773140000000&by=name,host&step=minute&series=rows&compare=day&zone=Asia/Shanghai&limit=5&format=csv",
                        "domain=shop&failed=true&minMs=1.5&text=a&next=1_2_3_4_5",
                        "domain=shop&period=day&date=2026-03-10",
                        "domain=shop&seconds=5",
                        "days=1&rule={\"name\":\"a\",\"source\":\"requests\",\"conditions\":[{\"measure\":\"count\",\"atLeast\":1}]}",
                        "domain=shop&type=URL&name=/order/{id}",
                        "domain=shop&date=2026031010&step=-1&ip=All&forceDownload=xml",
                        "op=history&domain=shop&reportType=day&startDate=20260309&endDate=20260310&forceDownload=json",
                        "op=json&domain=shop");
        };
    }

    private static List<byte[]> oneForEachRoute(String... queries) {
        return IntStream.range(0, queries.length)
                .mapToObj(route -> picking(route, queries[route].getBytes(UTF_8)))
                .toList();
    }

    private static byte[] metrics() {
        return json("""
{'resourceMetrics':[{'resource':{'attributes':[{'key':'service.name','value':{'stringValue':'shop'}}]},'scopeMetrics':[{'metrics':[
{'name':'a','sum':{'isMonotonic':true,'aggregationTemporality':2,'dataPoints':[{'startTimeUnixNano':1,'timeUnixNano':NANOS,'asInt':'5'}]}},
{'name':'jvm.memory.used','gauge':{'dataPoints':[{'timeUnixNano':NANOS,'asDouble':5}]}},
{'name':'b','unit':'s','histogram':{'aggregationTemporality':1,'dataPoints':[{'timeUnixNano':NANOS,'count':2,'sum':3,'min':1,'max':2}]}}]}]}]}""");
    }

    private static byte[] logs() {
        return json(
                "{'resourceLogs':[{'scopeLogs':[{'logRecords':[{'timeUnixNano':NANOS,'severityNumber':17,'body':{'stringValue':'no'},'traceId':'0af1b2c3d4e5f60718293a4b5c6d7e8f'}]}]}]}");
    }

    private static byte[] block() {
        byte[] frame = payload(new Sender("shop").binary(request()));
        BlockBuilder builder = new BlockBuilder();
        new NativeMessageCodec().decode(frame, 0, frame.length, AT, builder.writer());
        builder.writer().commit();
        return builder.seal(1, 1).bytes();
    }

    private static byte[] frame(Compressor compressor) {
        EmbeddedChannel channel = new EmbeddedChannel(new ProtocolV1Encoder());
        channel.writeOutbound(RpcMessage.of(BodyTypes.BATCH, block()).compressedBy(compressor));
        return ByteBufUtil.getBytes(channel.readOutbound());
    }

    /** Without its length and its magic. */
    private static byte[] payload(byte[] frame) {
        return Arrays.copyOfRange(frame, Integer.BYTES + MessageCodec.MAGIC_BYTES, frame.length);
    }

    private static byte[] picking(OtlpSignal signal, byte[] rest) {
        return picking(List.of(OtlpSignal.values()).indexOf(signal), rest);
    }

    private static byte[] picking(int choice, byte[] rest) {
        return ByteBuffer.allocate(1 + rest.length).put((byte) choice).put(rest).array();
    }

    private static byte[] json(String text) {
        return text.replace('\'', '"')
                .replace("NANOS", Long.toString(Otlp.NANOS))
                .getBytes(UTF_8);
    }

    private static List<byte[]> texts(String... texts) {
        return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
    }
}

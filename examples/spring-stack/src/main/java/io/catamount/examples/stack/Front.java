package io.catamount.examples.stack;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.stub.ClientCalls;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cloud.openfeign.EnableFeignClients;
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.grpc.client.GrpcChannelFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Sells an item: it counts the visit in Redis, asks {@link Back} by Feign and by gRPC, and tells it by Kafka. */
@EnableAutoConfiguration
@EnableFeignClients(clients = Front.Stock.class)
@RestController
public class Front {
    private final Stock stock;
    private final Channel prices;
    private final StringRedisTemplate redis;
    private final KafkaTemplate<String, String> kafka;

    @FeignClient(name = "stock", url = "${back.url}")
    interface Stock {
        @GetMapping("/stock/{item}")
        String of(@PathVariable("item") String item);
    }

    Front(
            Stock stock,
            GrpcChannelFactory channels,
            @Value("${back.grpc}") String address,
            StringRedisTemplate redis,
            KafkaTemplate<String, String> kafka) {
        this.stock = stock;
        this.prices = channels.createChannel(address);
        this.redis = redis;
        this.kafka = kafka;
    }

    public static void main(String[] arguments) {
        new SpringApplicationBuilder(Front.class)
                .properties(
                        "spring.application.name=front", "server.address=127.0.0.1", "spring.grpc.server.enabled=false")
                .run(arguments);
    }

    @GetMapping("/buy/{item}")
    String buy(@PathVariable("item") String item) {
        redis.opsForValue().increment("visits");
        String answer = stock.of(item) + " at "
                + ClientCalls.blockingUnaryCall(prices, Prices.QUOTE, CallOptions.DEFAULT, item);
        kafka.send("sales", item).join();
        kafka.send("audit", item).join();
        return answer;
    }
}

package io.catamount.examples.stack;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCalls;
import java.util.List;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Answers {@link Front}, and takes its messages: those of one topic singly, and those of the other in batches. */
@EnableAutoConfiguration
@RestController
public class Back implements BindableService {
    private final StringRedisTemplate redis;

    Back(StringRedisTemplate redis) {
        this.redis = redis;
    }

    public static void main(String[] arguments) {
        new SpringApplicationBuilder(Back.class)
                .properties(
                        "spring.application.name=back",
                        "server.address=127.0.0.1",
                        "spring.grpc.server.address=127.0.0.1",
                        "spring.grpc.server.servlet.enabled=false",
                        "spring.kafka.consumer.auto-offset-reset=earliest")
                .run(arguments);
    }

    @GetMapping("/stock/{item}")
    String stock(@PathVariable("item") String item) {
        return "1 " + item;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return ServerServiceDefinition.builder("shop.Prices")
                .addMethod(Prices.QUOTE, ServerCalls.asyncUnaryCall((item, answer) -> {
                    if (item.equals("yacht")) {
                        answer.onError(Status.INTERNAL.asException());
                    } else {
                        answer.onNext("2");
                        answer.onCompleted();
                    }
                }))
                .build();
    }

    @KafkaListener(topics = "sales", groupId = "sales")
    void sold(String item) {
        redis.opsForValue().increment("sold." + item);
    }

    @KafkaListener(topics = "audit", groupId = "audit", batch = "true")
    void audit(List<String> items) {
        items.forEach(item -> System.out.println("audited " + item));
    }
}

package io.catamount.distribution;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Two services that know nothing of tracing, for OpenTelemetry's agent to run. The producer sends a message for each request, and
 * then answers with the status that its query names. The consumer takes so many messages, and ends.
 */
public final class KafkaService {
    private KafkaService() {}

    /** Arguments: the broker, the topic, and for the consumer the number of messages. */
    public static void main(String[] arguments) throws IOException {
        if (arguments.length == 2) {
            produce(arguments[0], arguments[1]);
        } else {
            consume(arguments[0], arguments[1], Integer.parseInt(arguments[2]));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The flush waits for it.
    private static void produce(String broker, String topic) throws IOException {
        KafkaProducer<String, String> producer = new KafkaProducer<>(
                new HashMap<>(Map.of("bootstrap.servers", broker)), new StringSerializer(), new StringSerializer());
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/pay", exchange -> {
            producer.send(new ProducerRecord<>(topic, "paid"));
            producer.flush();
            exchange.sendResponseHeaders(
                    Integer.parseInt(exchange.getRequestURI().getQuery()), -1);
            exchange.close();
        });
        server.start();
        System.out.println("port " + server.getAddress().getPort());
    }

    private static void consume(String broker, String topic, int messages) {
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                new HashMap<>(Map.of("bootstrap.servers", broker, "auto.offset.reset", "earliest")),
                new StringDeserializer(),
                new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            for (int taken = 0; taken < messages; ) {
                for (ConsumerRecord<String, String> message : consumer.poll(Duration.ofSeconds(1))) {
                    taken += message.value().equals("paid") ? 1 : 0;
                }
            }
        }
    }
}

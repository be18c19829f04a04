package io.catamount.examples.services;

import java.util.Objects;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** Takes orders, and has {@link Stock} set the goods aside. */
@EnableAutoConfiguration
@RestController
public class Orders {
    private final RestClient stock;

    Orders(RestClient.Builder client, @Value("${stock.url}") String url) {
        stock = client.baseUrl(url).build();
    }

    public static void main(String[] arguments) {
        new SpringApplicationBuilder(Orders.class)
                .properties("spring.config.name=orders")
                .run(arguments);
    }

    @PostMapping("/orders/{buyer}")
    String order(@PathVariable("buyer") String buyer, @RequestBody String item) {
        String answer = stock.post().uri("/stock/{item}", item).retrieve().body(String.class);
        return buyer + ": " + Objects.requireNonNull(answer);
    }
}

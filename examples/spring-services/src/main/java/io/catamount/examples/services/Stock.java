package io.catamount.examples.services;

import java.util.NoSuchElementException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Keeps count of goods in a database. One that is sold out is logged as an error, and an unknown one throws. */
@EnableAutoConfiguration
@RestController
public class Stock {
    private static final Logger LOG = LoggerFactory.getLogger(Stock.class);

    private final JdbcTemplate database;

    Stock(JdbcTemplate database) {
        this.database = database;
    }

    public static void main(String[] arguments) {
        new SpringApplicationBuilder(Stock.class)
                .properties("spring.config.name=stock")
                .run(arguments);
    }

    @PostMapping("/stock/{item}")
    String reserve(@PathVariable("item") String item) {
        if (database.queryForList("select name from goods where name = ?", item).isEmpty()) {
            throw new IllegalArgumentException("there is no " + item);
        }
        if (database.update("update goods set free = free - 1 where name = ? and free > 0", item) == 0) {
            LOG.error("Cannot reserve {}", item, new NoSuchElementException("sold out"));
            return "sold out";
        }
        return "reserved";
    }
}

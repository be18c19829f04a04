package io.catamount.examples.services;

import java.util.concurrent.CountDownLatch;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Spends a fifth of a request on the processor, three tenths asleep, and half waiting for a lock. */
@EnableAutoConfiguration
@RestController
public class Slow {
    private final Object ledger = new Object();
    private final Object journal = new Object();

    public static void main(String[] arguments) {
        new SpringApplicationBuilder(Slow.class)
                .properties("spring.application.name=slow", "server.address=127.0.0.1")
                .run(arguments);
    }

    @GetMapping("/report")
    String report() throws InterruptedException {
        long sum = burn(300);
        sleep(450);
        hold(ledger, () -> sleep(750));
        waitForLock();
        return Long.toString(sum);
    }

    @GetMapping("/deadlock")
    void deadlock() throws InterruptedException {
        synchronized (journal) {
            hold(ledger, this::writeJournal);
            waitForLock();
        }
    }

    private static long burn(long millis) {
        long sum = 0;
        for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() < end; ) {
            sum = sum * 31 + 1;
        }
        return sum;
    }

    private static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void waitForLock() {
        synchronized (ledger) {
            ledger.notifyAll();
        }
    }

    private void writeJournal() {
        synchronized (journal) {
            journal.notifyAll();
        }
    }

    private static void hold(Object lock, Runnable meanwhile) throws InterruptedException {
        CountDownLatch held = new CountDownLatch(1);
        new Thread(
                        () -> {
                            synchronized (lock) {
                                held.countDown();
                                meanwhile.run();
                            }
                        },
                        "auditor")
                .start();
        held.await();
    }
}

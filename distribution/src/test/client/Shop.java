import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * An application for Java 8 that does what each line of its input says, and answers each with a line that begins "=".
 * Its main returns at the end of the input, with no flush or close. The client is set up by system properties.
 *
 * <p>An order is a URL transaction that holds an SQL transaction. Every hundredth fails.
 */
public final class Shop {
    private final Catamount cat = Catamount.start();
    private final AtomicLong orders = new AtomicLong();
    private final Thread trade = new Thread(this::trade);
    private volatile boolean trading = true;

    public static void main(String[] arguments) throws Exception {
        Shop shop = new Shop();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            System.out.println("=" + shop.obey(words[0], words.length > 1 ? Integer.parseInt(words[1]) : 0));
        }
    }

    private Object obey(String command, int count) throws Exception {
        switch (command) {
            case "order":
                for (int i = 0; i < count; i++) {
                    order("/pay");
                }
                return orders;
            case "order-under-new-names":
                for (int i = 0; i < count; i++) {
                    order("/pay/" + i);
                }
                return orders;
            case "order-across-virtual-threads":
                orderAcrossVirtualThreads(count);
                return orders;
            case "order-slowly":
                orderSlowly(count);
                return orders;
            case "import":
                return importRows(count);
            case "measure":
                for (int i = 1; i <= count; i++) {
                    cat.count("orders", 3, "tier", "gold", "region", "eu");
                    cat.time("wait", Duration.ofMillis(i));
                }
                cat.gauge("level", -2.5);
                return count;
            case "start-trading":
                trade.start();
                return orders;
            case "stop-trading":
                trading = false;
                trade.join();
                return orders;
            case "flush":
                return cat.flush(Duration.ofSeconds(60));
            case "dropped":
                return cat.droppedCalls();
            case "allocate-megabytes":
                return new byte[count << 4][64 << 10].length >> 4;
            case "java-version":
                return System.getProperty("java.specification.version");
            case "use-own-libraries":
                return Class.forName("OwnLibraries").getMethod("use").invoke(null);
            default:
                throw new IllegalArgumentException(command);
        }
    }

    private void trade() {
        while (trading) {
            for (int i = 0; i < 10; i++) {
                order("/pay");
            }
            LockSupport.parkNanos(1_000_000);
        }
    }

    private void order(String name) {
        try (Transaction url = begin(name)) {
            insert();
        }
    }

    private void orderAcrossVirtualThreads(int count) throws Exception {
        ExecutorService threads = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        Future<?>[] requests = new Future<?>[count];
        for (int i = 0; i < count; i++) {
            requests[i] = threads.submit(() -> {
                try (Transaction url = begin("/virtual")) {
                    Runnable insert = this::insert;
                    return threads.submit(cat.context().wrap(insert)).get();
                }
            });
        }
        for (Future<?> request : requests) {
            request.get(1, TimeUnit.MINUTES);
        }
        threads.shutdown();
    }

    /** One slow request of so many quick calls. Returns its id. */
    private String importRows(int rows) {
        try (Transaction job = cat.entry("URL", "/import", name -> null)) {
            dawdle(20);
            for (int i = 0; i < rows; i++) {
                insert();
            }
            return job.traceId();
        }
    }

    /** On a virtual thread, where there are any. */
    private void orderSlowly(int millis) throws Exception {
        ExecutorService threads = System.getProperty("java.specification.version").equals("1.8")
                ? Executors.newSingleThreadExecutor()
                : (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        try (Transaction url = begin("/slow")) {
            Runnable dawdle = () -> dawdle(millis);
            threads.submit(cat.context().wrap(dawdle)).get();
        }
        threads.shutdown();
    }

    private static void dawdle(int millis) {
        LockSupport.parkNanos(millis * 1_000_000L);
    }

    private Transaction begin(String name) {
        long number = orders.incrementAndGet();
        return cat.transaction("URL", name).data("order", number).status(number % 100 == 0 ? "declined" : "0");
    }

    private void insert() {
        cat.transaction("SQL", "orders.insert").close();
    }
}

import com.dianping.cat.Cat;
import com.dianping.cat.message.Transaction;

/**
 * An application on Dianping's own client. It runs from source in a JVM of its own, as that client needs an old Netty.
 *
 * <p>Arguments: the server's two ports on loopback, and the number of orders. Every tenth order fails.
 */
public final class Checkout {
    public static void main(String[] arguments) throws Exception {
        Cat.initializeByDomain("checkout", Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]), "127.0.0.1");
        for (int order = 0; order < Integer.parseInt(arguments[2]); order++) {
            Transaction url = Cat.newTransaction("URL", "/pay");
            url.addData("order", order);
            Cat.logEvent("Payment", "card");
            Transaction sql = Cat.newTransaction("SQL", "orders.insert");
            sql.setStatus(Transaction.SUCCESS);
            sql.complete();
            if (order % 10 == 0) {
                IllegalStateException declined = new IllegalStateException("card declined");
                Cat.logError(declined);
                url.setStatus(declined);
            } else {
                url.setStatus(Transaction.SUCCESS);
            }
            url.complete();
        }
        // The client sends in the background and cannot be flushed, so stay until the test has seen it all.
        System.in.read();
        System.exit(0);
    }
}

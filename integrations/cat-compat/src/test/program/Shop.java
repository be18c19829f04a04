import com.dianping.cat.Cat;
import com.dianping.cat.CatConstants;
import com.dianping.cat.log4j.CatAppender;
import com.dianping.cat.message.Event;
import com.dianping.cat.message.ForkedTransaction;
import com.dianping.cat.message.Message;
import com.dianping.cat.message.Transaction;
import com.dianping.cat.message.internal.AbstractMessage;
import com.dianping.cat.message.internal.DefaultTransaction;
import com.dianping.cat.servlet.CatFilter;
import com.dianping.cat.status.StatusExtension;
import com.dianping.cat.status.StatusExtensionRegister;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URL;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.apache.log4j.Logger;
import org.apache.tomcat.util.descriptor.web.FilterDef;
import org.apache.tomcat.util.descriptor.web.FilterMap;

/** An application written for Dianping's client, set up by its files alone. It runs until its input ends. */
public final class Shop {
    private static final Logger LOG = Logger.getLogger("shop");

    public static void main(String[] arguments) throws Exception {
        StatusExtensionRegister.getInstance().register(new Pool());
        LOG.addAppender(new CatAppender());
        lone();
        for (int order = 0; order < 20; order++) {
            pay(order);
        }
        mistakes();
        job();
        web();
        succeed(Cat.newTransaction("Last", "call"));
        System.in.read();
        System.exit(0);
    }

    private static void lone() {
        Cat.logEvent("Lone", "event");
        Cat.logMetricForCount("starts");
        Cat.logError(new IOException("outside a transaction"));
        Cat.logHeartbeat("Heartbeat", "till", Message.SUCCESS,
                "<status><extension id=\"Till\"><extensionDetail id=\"cash\" value=\"12.5\"/></extension></status>");
        // Enough that the original sends what it has held back.
        for (int i = 0; i < 500; i++) {
            Cat.logEvent("System", "filler");
        }
    }

    private static void pay(int order) {
        Transaction request = Cat.newTransaction(CatConstants.TYPE_URL, "/pay");
        for (int row = 0; row < 2; row++) {
            Transaction sql = Cat.newTransaction(CatConstants.TYPE_SQL, "order.insert");
            Cat.logEvent("SQL.Database", "jdbc:mysql://192.0.2.3:3306/orders");
            Cat.logEvent("SQL.Method", "INSERT");
            sql.setDurationInMillis(19 + order);
            succeed(sql);
        }

        // As the RPC plug-ins for CAT do it.
        Transaction call = Cat.newTransaction("PigeonCall", "reserve");
        for (String[] end : new String[][] {{"PigeonCall.app", "stock"}, {"PigeonCall.server", "192.0.2.9:20880"}}) {
            Event event = Cat.newEvent(end[0], end[1]);
            call.addChild(event);
            event.setStatus(Event.SUCCESS);
            ((AbstractMessage) event).setCompleted(true);
        }
        succeed(call);

        Cat.logMetricForCount("items", 3);
        Cat.logMetricForDuration("wait", order);
        Cat.logMetricForSum("paid", order + 0.126);
        Cat.logMetricForSum("refunded", 7.5, 2);
        request.setStatus(Transaction.SUCCESS);
        if (order % 10 == 0) {
            IllegalStateException declined = new IllegalStateException("card declined");
            Cat.logError("paying", declined);
            Cat.logError(declined);
            request.setStatus(declined);
        }
        request.complete();
    }

    private static void mistakes() {
        Transaction outer = Cat.newTransaction("Mistake", "outer");
        Cat.newTransaction("Mistake", "no status").complete();
        Cat.newEvent("Mistake", "no status").complete();
        Cat.newEvent("Mistake", "never completed");
        Transaction twice = Cat.newTransaction("Mistake", "completed twice");
        succeed(twice);
        twice.complete();

        DefaultTransaction renamed = (DefaultTransaction) Cat.newTransaction("Unknown", "yet");
        renamed.setType("SQL");
        renamed.setName("slow.select");
        renamed.setDurationInMicros(2_500_000);
        renamed.setTimestamp(System.currentTimeMillis() - 2_500);
        succeed(renamed);

        DefaultTransaction byHand = new DefaultTransaction("Mistake", "made by hand");
        byHand.setStatus("odd");
        byHand.complete();
        outer.addChild(byHand);

        LOG.error("logged", new AssertionError("impossible"));
        Cat.newTransaction("Mistake", "never completed");
        succeed(outer);
    }

    /** One trace of five trees. */
    private static void job() throws InterruptedException {
        Transaction job = Cat.newTransaction("Job", "nightly");
        job.addData("a", 1);
        job.addData("b=2&c");
        Cat.logTrace("Note", "before trace mode");
        Cat.getManager().setTraceMode(true);
        LOG.info("in trace mode");
        Cat.logEvent("Peek", Cat.getManager().getPeekTransaction().getName(), "0", job.getData().toString());

        ForkedTransaction forked = Cat.newForkedTransaction("Task", "forked");
        elsewhere(() -> {
            forked.fork();
            Cat.logEvent("Task", "same id: " + forked.getForkedMessageId().equals(Cat.getCurrentMessageId()));
            succeed(forked);
        });

        Ids early = new Ids();
        Cat.logRemoteCallClient(early);
        elsewhere(() -> {
            Cat.logRemoteCallServer(early);
            succeed(Cat.newTransaction("Served", "ids first"));
        });
        Ids late = new Ids();
        Cat.logRemoteCallClient(late);
        elsewhere(() -> {
            Transaction served = Cat.newTransaction("Served", "ids second");
            Cat.logRemoteCallServer(late);
            succeed(served);
        });

        Cat.newTaggedTransaction("Task", "tagged", "tag-1");
        elsewhere(() -> {
            Transaction bound = Cat.newTransaction("Task", "bound");
            Cat.getManager().bind("tag-1", "title");
            succeed(bound);
        });
        succeed(job);
    }

    private static void web() throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "pages", new Pages()).addMapping("/*");
        FilterDef filter = new FilterDef();
        filter.setFilterName("cat");
        filter.setFilterClass(CatFilter.class.getName());
        filter.addInitParameter("pattern", "/item/{0}:/item/any");
        context.addFilterDef(filter);
        FilterMap mapping = new FilterMap();
        mapping.setFilterName("cat");
        mapping.addURLPattern("/*");
        context.addFilterMap(mapping);
        tomcat.start();
        for (String path : new String[] {"/home?a=1", "/item/hat", "/renamed", "/refused", "/broken"}) {
            URL url = new URL("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + path);
            ((HttpURLConnection) url.openConnection()).getResponseCode();
        }
    }

    private static void succeed(Transaction transaction) {
        transaction.setSuccessStatus();
        transaction.complete();
    }

    private static void elsewhere(Runnable work) throws InterruptedException {
        Thread thread = new Thread(work);
        thread.start();
        thread.join();
    }

    private static final class Pages extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            String path = request.getRequestURI();
            if (path.equals("/renamed")) {
                request.setAttribute(CatConstants.CAT_PAGE_URI, "/by-the-page");
            } else if (path.equals("/refused")) {
                request.setAttribute(CatConstants.CAT_STATE, "sold out");
            } else if (path.equals("/broken")) {
                throw new IOException("no disk");
            }
        }
    }

    private static final class Ids implements Cat.Context {
        private final Map<String, String> values = new HashMap<>();

        @Override
        public void addProperty(String key, String value) {
            values.put(key, value);
        }

        @Override
        public String getProperty(String key) {
            return values.get(key);
        }
    }

    private static final class Pool implements StatusExtension {
        @Override
        public String getId() {
            return "Pool & co";
        }

        @Override
        public String getDescription() {
            return "Connections";
        }

        @Override
        public Map<String, String> getProperties() {
            return Collections.singletonMap("idle", "3");
        }
    }
}

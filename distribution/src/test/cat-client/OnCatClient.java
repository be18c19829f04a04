import com.dianping.cat.Cat;
import com.dianping.cat.message.Transaction;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.restclient.RestClientCustomizer;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.http.HttpRequest;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.handler.MappedInterceptor;

/**
 * Runs one of the example services on Dianping's own client, with the glue that its users write.
 *
 * <p>Arguments: the service's class, its domain, and the server's two ports on loopback.
 */
public final class OnCatClient {
    public static void main(String[] arguments) throws Exception {
        String domain = arguments[1];
        Cat.initializeByDomain(domain, Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]), "127.0.0.1");
        new SpringApplicationBuilder(Class.forName(arguments[0]))
                .properties("spring.config.name=" + domain)
                .initializers((GenericApplicationContext beans) -> {
                    beans.registerBean(MappedInterceptor.class, () -> new MappedInterceptor(null, new Requests(domain)));
                    beans.registerBean(JdbcTemplate.class, () -> new Statements(beans.getBean(DataSource.class)));
                    beans.registerBean(
                            RestClientCustomizer.class, () -> client -> client.requestInterceptor(OnCatClient::call));
                })
                .run();
    }

    private static ClientHttpResponse call(HttpRequest request, byte[] body, ClientHttpRequestExecution next)
            throws IOException {
        Transaction call = Cat.newTransaction("Call", "/stock/{item}");
        try {
            Cat.logEvent("Call.app", "stock");
            Cat.logRemoteCallClient(new Headers(request.getHeaders()::getFirst, request.getHeaders()::set));
            ClientHttpResponse response = next.execute(request, body);
            call.setStatus(response.getStatusCode().isError() ? "refused" : Transaction.SUCCESS);
            return response;
        } finally {
            call.complete();
        }
    }

    private record Headers(UnaryOperator<String> read, BiConsumer<String, String> write) implements Cat.Context {
        @Override
        public void addProperty(String name, String value) {
            write.accept(name, value);
        }

        @Override
        public String getProperty(String name) {
            return read.apply(name);
        }
    }

    private record Requests(String domain) implements HandlerInterceptor {
        @Override
        public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
            if (request.getDispatcherType() == DispatcherType.REQUEST) {
                String route = (String) request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE);
                request.setAttribute("cat", Cat.newTransaction("URL", route));
                Cat.logRemoteCallServer(new Headers(request::getHeader, response::setHeader));
                response.setHeader("X-CAT-APP", domain);
            }
            return true;
        }

        @Override
        public void afterCompletion(
                HttpServletRequest request, HttpServletResponse response, Object handler, Exception error) {
            if (request.getDispatcherType() == DispatcherType.REQUEST) {
                Transaction url = (Transaction) request.getAttribute("cat");
                url.setStatus(error == null ? Transaction.SUCCESS : error.getClass().getName());
                url.complete();
            }
        }
    }

    private static final class Statements extends JdbcTemplate {
        Statements(DataSource source) {
            super(source);
        }

        @Override
        public List<Map<String, Object>> queryForList(String sql, Object... parameters) {
            return record(sql, () -> super.queryForList(sql, parameters));
        }

        @Override
        public int update(String sql, Object... parameters) {
            return record(sql, () -> super.update(sql, parameters));
        }

        private static <T> T record(String sql, Supplier<T> statement) {
            Transaction call = Cat.newTransaction("SQL", sql);
            try {
                Cat.logEvent("SQL.Database", "goods");
                T result = statement.get();
                call.setStatus(Transaction.SUCCESS);
                return result;
            } finally {
                call.complete();
            }
        }
    }
}

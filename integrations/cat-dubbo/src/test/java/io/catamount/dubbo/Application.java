package io.catamount.dubbo;

import io.catamount.client.Catamount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.function.Consumer;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.apache.dubbo.rpc.model.FrameworkModel;

/** A real Dubbo application on loopback, without a registry or QoS. */
final class Application implements AutoCloseable {
    /** 127.0.0.1 as one number. Given its usual spelling, Dubbo listens everywhere and dials the machine's own address. */
    static final String LOOPBACK = "2130706433";

    static {
        // Dubbo would ping each interface.
        System.setProperty("dubbo.network.interface.ignored", ".*");
        System.setProperty("dubbo.service.shutdown.wait", "1");
    }

    private final FrameworkModel framework = new FrameworkModel();
    private final ApplicationModel model = framework.newApplication();

    /** With no instance, it records through the facade. */
    Application(String name, Catamount cat) {
        ApplicationConfig config = new ApplicationConfig(model, name);
        config.setQosEnable(false);
        // Or else Dubbo would open a port of its own choosing for its metadata service.
        config.setRegisterMode("interface");
        config.setEnableFileCache(false);
        model.getApplicationConfigManager().setApplication(config);
        model.getApplicationConfigManager().addRegistry(new RegistryConfig(model, RegistryConfig.NO_AVAILABLE));
        if (cat != null) {
            model.getBeanFactory().registerBean(cat);
        }
    }

    /** Returns its URL. */
    String export(String protocol, Stock stock, Consumer<ServiceConfig<Stock>> settings) {
        ProtocolConfig listener = new ProtocolConfig(model, protocol, freePort());
        listener.setHost(LOOPBACK);
        ServiceConfig<Stock> service = new ServiceConfig<>(model.getDefaultModule());
        service.setInterface(Stock.class);
        service.setRef(stock);
        service.setProtocol(listener);
        service.setScope("remote");
        settings.accept(service);
        service.export();
        return protocol + "://" + LOOPBACK + ":" + listener.getPort();
    }

    <T> T refer(String url, Consumer<ReferenceConfig<T>> settings) {
        ReferenceConfig<T> reference = new ReferenceConfig<>(model.getDefaultModule());
        reference.setInterface(Stock.class.getName());
        reference.setUrl(url);
        reference.setTimeout(60_000);
        settings.accept(reference);
        return reference.get();
    }

    Stock refer(String url) {
        return refer(url, reference -> {});
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(LOOPBACK))) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        framework.destroy();
    }
}

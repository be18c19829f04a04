package io.catamount.otlp.internal.decode;

import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.mask.Masker;
import io.catamount.common.message.ServiceKey;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Tells which services a request speaks for. It reads only the resources. */
public final class RequestServices {
    private RequestServices() {}

    public static Set<ServiceKey> in(byte[] protobuf) {
        AttributeList list = new AttributeList();
        list.reset(protobuf);
        OtlpAttributes attributes = new OtlpAttributes(protobuf, list, Masker.NONE);
        Set<ServiceKey> services = new HashSet<>();
        for (ProtobufReader request = new ProtobufReader(protobuf, 0, protobuf.length);
                request.next(ExportRequest.RESOURCES); ) {
            services.add(of(ExportRequest.resourceOf(request.message(), attributes)));
        }
        return services;
    }

    static ServiceKey of(Map<String, String> resource) {
        String name = ResourceAttributes.first(resource, "service.name");
        return new ServiceKey(
                name.isEmpty() ? "unknown_service" : name,
                ResourceAttributes.environment(resource),
                ResourceAttributes.namespace(resource));
    }
}

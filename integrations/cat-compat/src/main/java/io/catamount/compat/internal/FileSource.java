package io.catamount.compat.internal;

import com.dianping.cat.configuration.client.entity.ClientConfig;
import io.catamount.client.Catamount;
import io.catamount.client.internal.bridge.InstanceSource;

/** Starts the facade's instance from CAT's files, whether CAT's API or an integration uses it first. */
public final class FileSource implements InstanceSource {
    @Override
    public Catamount start() {
        return Client.start(new ClientConfig(), null);
    }
}

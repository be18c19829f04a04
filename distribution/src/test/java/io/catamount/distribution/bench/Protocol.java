package io.catamount.distribution.bench;

import io.catamount.testkit.load.Link;
import java.io.IOException;

/** How the built-in trees reach the server. */
enum Protocol {
    NT1,
    V1;

    Link connect(int port) throws IOException {
        return this == V1 ? new V1Link(port) : Link.nt1(port);
    }
}

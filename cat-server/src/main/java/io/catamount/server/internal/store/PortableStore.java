package io.catamount.server.internal.store;

import io.catamount.consumer.store.Store;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A store whose whole contents can be taken out and put in, which every mode's can. */
public interface PortableStore extends Store {
    /** Shows all that the store held at one moment, while others go on writing. */
    void export(Consumer<Item> visitor);

    /** Adds items that it does not have yet. */
    void load(List<Item> items);

    /** Removes everything. */
    void erase();

    /** Why it cannot be reached, if the last attempt failed. It does not wait. */
    Optional<String> problem();

    /** What is risky about the way that its server is set up. */
    List<String> warnings();
}

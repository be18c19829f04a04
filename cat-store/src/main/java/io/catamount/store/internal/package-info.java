/**
 * What the three store modes have in common: {@link io.catamount.store.internal.PortableStore} and the items that it
 * exports. A store is safe for any thread and runs no task of its own. This module uses only cat-consumer's store
 * interface, and knows nothing of what a report means.
 */
package io.catamount.store.internal;

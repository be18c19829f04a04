/**
 * The times at which data may have been lost, which become the caveats of reports, and the detectors that record them.
 * Any thread may add an outage; periodic tasks save them. Uses the store and {@code datadir}.
 */
package io.catamount.server.internal.outages;

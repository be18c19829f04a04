/**
 * The thresholds from which a call counts as slow, for the problem, storage and top reports. They are immutable, and
 * use only the JDK.
 */
package io.catamount.analyzers.slow;

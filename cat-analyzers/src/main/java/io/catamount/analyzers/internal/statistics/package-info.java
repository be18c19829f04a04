/**
 * Tests of whether two samples differ, and of which attributes set one apart. It runs on the caller's thread, and uses nothing else.
 */
package io.catamount.analyzers.internal.statistics;

/**
 * The parts that the reports' cells are made of: timed calls, gauge readings, links to traces and saturating
 * arithmetic. One thread uses each at a time. It uses no other package of this module.
 */
package io.catamount.analyzers.internal.cells;

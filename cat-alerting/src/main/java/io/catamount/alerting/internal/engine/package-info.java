/**
 * Runs alerting: {@code AlertingService} joins the parts, and {@code AlertEngine} evaluates each finished minute when its
 * owner ticks it. Back-tests and error budgets run on the caller's thread. It may use every other package of this module.
 */
package io.catamount.alerting.internal.engine;

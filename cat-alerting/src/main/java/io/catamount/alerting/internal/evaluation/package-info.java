/**
 * Evaluates one rule minute by minute from the reports, and says which keys turn pending, fire or recover. An evaluator
 * belongs to one thread at a time, and writes nothing to the store. It uses {@code rule} and the consumer's reports.
 */
package io.catamount.alerting.internal.evaluation;

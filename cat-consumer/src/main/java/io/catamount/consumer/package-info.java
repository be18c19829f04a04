/** The error for data of a later release, which every package that reads stored data may throw. */
package io.catamount.consumer;

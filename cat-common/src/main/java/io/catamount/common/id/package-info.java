/** Snowflake ids that keep rising through restarts and clock steps. Safe for any thread. It uses only {@code time}. */
package io.catamount.common.id;

/**
 * The entry point of CAT's Java API, so that an application changes its jar and not its code. Safe for any thread. It
 * records through cat-client.
 */
package com.dianping.cat;

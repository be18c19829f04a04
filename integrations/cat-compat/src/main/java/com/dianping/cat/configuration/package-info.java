/** CAT's way to ask for this instance's address and host name. Safe for any thread. */
package com.dianping.cat.configuration;

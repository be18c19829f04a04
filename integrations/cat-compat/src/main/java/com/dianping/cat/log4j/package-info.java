/** CAT's appender for Log4j 1. It records through CAT's API, on the thread that logs. */
package com.dianping.cat.log4j;

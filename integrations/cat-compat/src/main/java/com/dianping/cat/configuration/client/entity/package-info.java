/** CAT's configuration as plain objects, for one thread at a time. They use nothing else. */
package com.dianping.cat.configuration.client.entity;

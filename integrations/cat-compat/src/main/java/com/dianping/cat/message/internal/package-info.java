/** The classes behind the interfaces, under the names to which CAT's users cast them. */
package com.dianping.cat.message.internal;

/** CAT's filter and listener for {@code javax.servlet}. They record through CAT's API, on the container's threads. */
package com.dianping.cat.servlet;

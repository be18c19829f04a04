/** The annotation by which a Spring application has its own methods recorded. It uses nothing else. */
package io.catamount.spring;

/**
 * What {@code catctl import-cat} does: it reads CAT's reports and configuration, and adds them to a server through its API.
 * It runs on one thread. {@link io.catamount.catctl.catimport.CatImport} is the way in.
 */
package io.catamount.catctl.catimport;

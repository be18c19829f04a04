/**
 * Overwrites passwords, tokens and card numbers in UTF-8 text, in place. A masker is safe for any thread. It uses only
 * {@code internal}.
 */
package io.catamount.common.mask;

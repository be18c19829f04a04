/** The rules that fold names such as {@code /orders/42} into one row. Immutable. Uses only cat-common. */
package io.catamount.consumer.names;

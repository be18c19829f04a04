/**
 * What all three signals share: the encodings of a request and its response, a protobuf reader that copies nothing, and
 * attributes with their masking. A reader belongs to one thread. Uses no other package of this module.
 */
package io.catamount.otlp.internal.decode;

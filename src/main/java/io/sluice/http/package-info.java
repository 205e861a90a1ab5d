/**
 * The one HTTP port. This package accepts connections, decides who is calling and carries a request
 * to its route and back. Each subpackage but {@code wire} is an API: a list of routes that turn a
 * wire format into commands and back. {@link io.sluice.http.Routes} is the table of them all.
 */
@NullMarked
package io.sluice.http;

import org.jspecify.annotations.NullMarked;

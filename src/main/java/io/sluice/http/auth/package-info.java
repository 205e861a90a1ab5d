/** Finds out whose a bearer token is: one from the configuration, or one that an issuer signed. */
@NullMarked
package io.sluice.http.auth;

import org.jspecify.annotations.NullMarked;

package io.sluice.http;

import io.sluice.model.Location;

/**
 * How the APIs are served.
 *
 * @param defaultLocation for a request that names none
 * @param allowUnauthenticated permits an address other than loopback, and any {@code Host} header
 */
public record HttpSettings(
    ListenAddress listen, Location defaultLocation, boolean allowUnauthenticated) {}

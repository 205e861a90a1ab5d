package io.sluice.query;

import io.sluice.model.Location;
import io.sluice.model.Resource;

/**
 * What a query means when it does not say.
 *
 * @param organization the one that {@code ALTER ORGANIZATION} alters
 */
public record QuerySettings(Location defaultLocation, Resource.Organization organization) {}

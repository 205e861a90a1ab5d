package io.sluice.views;

import io.sluice.model.Location;
import io.sluice.model.Principal;
import io.sluice.model.ProjectId;
import io.sluice.model.QuerySpec;
import org.jspecify.annotations.Nullable;

/**
 * A query over views, and who sent it where.
 *
 * @param location null to run it where its views are
 */
public record ViewQuery(
    Principal by, ProjectId project, @Nullable Location location, QuerySpec spec) {}

package io.sluice.stats;

import io.sluice.model.Checks;

/**
 * How many names the metrics may carry. The rest are folded into {@code _other}.
 *
 * @param maxProjects a project counts once for each location that it uses
 */
public record StatsSettings(int maxProjects, int maxOnDemandPools) {
  public static final StatsSettings DEFAULTS = new StatsSettings(500, 50);

  public StatsSettings {
    Checks.inRange("max_projects", maxProjects, 0, 1_000_000);
    Checks.inRange("max_on_demand_pools", maxOnDemandPools, 0, 1_000_000);
  }
}

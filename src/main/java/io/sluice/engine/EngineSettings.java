package io.sluice.engine;

import io.sluice.model.Checks;
import io.sluice.model.Hierarchy;
import io.sluice.model.PerPriority;
import io.sluice.model.ReservationSettings;

/**
 * The capacity that the engine divides.
 *
 * @param onDemandSlots for each project and location; 0 refuses projects that have no assignment
 * @param committedSlots for each admin project and location
 * @param slotsPerJob the size of a place
 * @param queueLimits how many jobs a project may have pending in one location
 */
public record EngineSettings(
    int onDemandSlots,
    int committedSlots,
    int slotsPerJob,
    PerPriority<Integer> queueLimits,
    Hierarchy hierarchy) {
  public static final EngineSettings DEFAULTS =
      new EngineSettings(2_000, 1_000, 10, new PerPriority<>(1_000, 20_000), Hierarchy.FLAT);

  public EngineSettings {
    Checks.inRange("on_demand_slots", onDemandSlots, 0, ReservationSettings.LARGEST);
    Checks.inRange("committed_slots", committedSlots, 0, ReservationSettings.LARGEST);
    Checks.inRange("min_slots_per_job", slotsPerJob, 1, ReservationSettings.LARGEST);
    Checks.inRange("interactive queue limit", queueLimits.interactive(), 0, 1_000_000);
    Checks.inRange("batch queue limit", queueLimits.batch(), 0, 1_000_000);
  }

  /** Whole places in that many slots; any slots at all make one place. */
  int ownPlaces(long slots) {
    return slots == 0 ? 0 : (int) Math.max(1, slots / slotsPerJob);
  }
}

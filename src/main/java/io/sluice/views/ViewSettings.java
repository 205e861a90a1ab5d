package io.sluice.views;

import com.sun.management.OperatingSystemMXBean;
import io.sluice.access.Access;
import io.sluice.engine.EngineSettings;
import io.sluice.model.Hierarchy;
import io.sluice.model.Location;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * What the views must know of the service, and what their queries may take.
 *
 * @param slotsPerJob the slots that a running job holds
 * @param committedSlots of each admin project and location
 */
public record ViewSettings(
    Location defaultLocation,
    Hierarchy hierarchy,
    Access access,
    int slotsPerJob,
    int committedSlots,
    Limits limits) {
  /**
   * Limits that keep a careless query from harming the service.
   *
   * @param running how many queries run at once
   * @param memoryBytes shared by the running queries
   * @param runTime of one query
   * @param patience how long a query waits for a history that is loading
   */
  public record Limits(int running, long memoryBytes, Duration runTime, Duration patience) {
    /** Memory is an eighth of the machine's or container's, between 128 and 512 MB. */
    public static Limits defaults() {
      long machine =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
      long memory = Math.clamp(machine / 8, 128_000_000, 512_000_000);
      return new Limits(4, memory, Duration.ofSeconds(30), Duration.ofSeconds(10));
    }
  }

  public static ViewSettings of(
      Location defaultLocation, EngineSettings engine, Access access, Limits limits) {
    return new ViewSettings(
        defaultLocation,
        engine.hierarchy(),
        access,
        engine.slotsPerJob(),
        engine.committedSlots(),
        limits);
  }
}

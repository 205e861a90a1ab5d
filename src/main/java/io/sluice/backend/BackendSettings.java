package io.sluice.backend;

import com.sun.management.OperatingSystemMXBean;
import io.sluice.model.Checks;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Which backend runs queries, and within what bounds. */
public sealed interface BackendSettings {
  /**
   * DuckDB, inside this process.
   *
   * @param maxConcurrency where the dynamic limit starts, and the most that it can be
   * @param memoryLimitBytes shared by all running queries
   * @param datasets the folder in which {@code sales/orders.parquet} is the table {@code
   *     sales.orders}; null for no tables
   */
  record Embedded(int maxConcurrency, long memoryLimitBytes, @Nullable Path datasets)
      implements BackendSettings {
    public static final int MOST_CONCURRENCY = 10_000;
    public static final long LEAST_MEMORY_BYTES = 16_000_000;

    public Embedded {
      Checks.inRange("max_concurrency", maxConcurrency, 1, MOST_CONCURRENCY);
      Checks.inRange("memory_limit in bytes", memoryLimitBytes, LEAST_MEMORY_BYTES, 1L << 50);
    }

    /**
     * Four queries for each core, in a quarter of the machine's or container's memory. The Java
     * heap takes another quarter, and under load DuckDB holds up to twice its limit.
     */
    public static Embedded defaults() {
      var machine = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
      return new Embedded(
          4 * Runtime.getRuntime().availableProcessors(),
          Math.max(LEAST_MEMORY_BYTES, machine.getTotalMemorySize() / 4),
          null);
    }
  }

  /**
   * Runs nothing.
   *
   * @param holdFor how long a job stays RUNNING unless its label says otherwise
   */
  record Simulated(Duration holdFor) implements BackendSettings {
    public static final Duration LONGEST_HOLD = Duration.ofHours(24);

    public Simulated {
      Checks.inRange("hold in milliseconds", holdFor.toMillis(), 0, LONGEST_HOLD.toMillis());
    }

    public static Simulated defaults() {
      return new Simulated(Duration.ofMillis(100));
    }
  }
}

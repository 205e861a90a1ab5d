package io.sluice.backend;

import com.sun.management.OperatingSystemMXBean;
import io.sluice.model.Checks;
import io.sluice.model.Refusal;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which backend runs queries, and within what bounds. */
public sealed interface BackendSettings {
  int MOST_CONCURRENCY = 10_000;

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
   * Another database, through its JDBC driver. All jobs run as the one user.
   *
   * @param url may hold a password
   * @param driverPath a jar or a folder of jars; null for the drivers that are bundled
   * @param connections the most that jobs use at once; further running jobs wait for one
   */
  record Jdbc(
      String url,
      @Nullable String user,
      @Nullable String password,
      @Nullable Path driverPath,
      int maxConcurrency,
      int connections)
      implements BackendSettings {
    private static final Pattern SCHEME = Pattern.compile("jdbc:[\\w-]+:");

    public Jdbc {
      requireUrl(url);
      Checks.inRange("max_concurrency", maxConcurrency, 1, MOST_CONCURRENCY);
      Checks.inRange("connections", connections, 1, maxConcurrency);
    }

    /** Its refusal does not quote the URL. */
    public static String requireUrl(String url) {
      if (!SCHEME.matcher(url).lookingAt()) {
        throw Refusal.invalid(
            "Invalid JDBC URL: it must start with jdbc:, in lower case, and the driver's name, as"
                + " in jdbc:postgresql://host/database.");
      }
      return url;
    }

    /** The part of the URL that is safe to show, such as {@code jdbc:postgresql:}. */
    public String scheme() {
      return url.substring(0, url.indexOf(':', "jdbc:".length()) + 1);
    }

    @Override
    public String toString() {
      return scheme();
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

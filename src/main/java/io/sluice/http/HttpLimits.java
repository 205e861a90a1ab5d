package io.sluice.http;

import com.sun.management.UnixOperatingSystemMXBean;
import io.sluice.model.Checks;
import io.sluice.model.Refusal;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * What clients may hold of the server.
 *
 * @param bufferedBytes large requests and answers in memory, of all clients together
 * @param clientTimeout for sending a request's head, for sending its body, and for reading an
 *     answer
 * @param idleTimeout between requests
 */
public record HttpLimits(
    int connections, long bufferedBytes, Duration clientTimeout, Duration idleTimeout) {
  private static final int MOST_CONNECTIONS_BY_DEFAULT = 100_000;
  private static final int HEAP_BYTES_PER_CONNECTION = 14 * 1024;
  private static final int FILES_FOR_THE_REST = 1_000;

  public HttpLimits {
    Checks.inRange("number of connections", connections, 10, 10_000_000);
    if (clientTimeout.isZero() || idleTimeout.isZero()) {
      throw Refusal.invalid(
          "A timeout of 0 would drop every client. To drop few, give a long one.");
    }
  }

  /** What suits this process's heap and its allowance of open files. */
  public static HttpLimits defaults() {
    long heap = Runtime.getRuntime().maxMemory();
    long connections = Math.min(MOST_CONNECTIONS_BY_DEFAULT, heap / HEAP_BYTES_PER_CONNECTION);
    if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix) {
      long files = unix.getMaxFileDescriptorCount();
      connections = Math.min(connections, Math.max(files - FILES_FOR_THE_REST, files / 2));
    }
    // Longer than the minute for which many load balancers keep an idle connection.
    return new HttpLimits(
        (int) connections, heap / 8, Duration.ofSeconds(30), Duration.ofMinutes(2));
  }

  /** A request that is passed on takes a second connection, with its file and its memory. */
  static int onStandby(int limit) {
    return limit / 2;
  }

  /** The rest of the connections stay free for the requests that end jobs, and for probes. */
  public int polls() {
    return connections / 10 * 9;
  }

  /** Of one project, and of one principal. */
  public int pollsOfOne() {
    return connections / 3 * 2;
  }
}

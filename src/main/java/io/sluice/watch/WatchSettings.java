package io.sluice.watch;

import io.sluice.model.Checks;
import io.sluice.model.Hierarchy;
import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.Refusal;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What to watch, and how.
 *
 * @param discover also watch the projects that assignments and {@code projects.list} name
 * @param locations empty for all
 * @param interval between the polls of a busy project
 * @param maxRps calls per second, for all projects together
 * @param endpoint replaces both of Google's hosts
 * @param tokenFile null for application default credentials
 * @param billingProject pays for reading the queue timeouts
 */
public record WatchSettings(
    List<ProjectId> projects,
    boolean discover,
    List<ProjectId> adminProjects,
    List<Location> locations,
    Duration interval,
    int maxRps,
    @Nullable URI endpoint,
    @Nullable Path tokenFile,
    boolean readTimeouts,
    @Nullable ProjectId billingProject) {

  public static final WatchSettings DEFAULTS =
      new WatchSettings(
          List.of(),
          false,
          List.of(),
          List.of(),
          Duration.ofSeconds(5),
          50,
          null,
          null,
          false,
          null);

  private static final Pattern ENDPOINT =
      Pattern.compile(
          "(?i)(https?://(?:[a-z0-9][a-z0-9.-]*|\\[[0-9a-f:]+])(?::\\d{1,5})?(?:/[\\w.~-]+)*)/?");
  private static final Pattern SAFE_FOR_GOOGLES_TOKENS =
      Pattern.compile("(?i)https:.*|http://(localhost|127(\\.\\d+){3}|\\[::1])([:/].*)?");

  /**
   * What the rest of the configuration tells, since no listing does.
   *
   * @param location where reservations are read before any job has shown where to look
   */
  public record Given(
      Location location,
      PerPriority<Integer> queueLimits,
      Map<TimeoutOption, QueueTimeout> timeouts,
      Hierarchy hierarchy) {

    /** The owner's own timeout, else the organization's; null if neither is configured. */
    @Nullable QueueTimeout timeout(Resource owner, Location where, Priority priority) {
      QueueTimeout own = timeouts.get(new TimeoutOption(owner, where, priority));
      return own != null
          ? own
          : timeouts.get(new TimeoutOption(hierarchy.organization(), where, priority));
    }
  }

  public WatchSettings {
    if (interval.toMillis() < 100 || interval.toMillis() > 60_000) {
      throw Refusal.invalid("Invalid interval: it must be between 100ms and 1m.");
    }
    Checks.inRange("number of calls per second", maxRps, 1, 1_000);
  }

  public static URI parseEndpoint(String text) {
    Matcher url = ENDPOINT.matcher(text);
    try {
      if (url.matches()) {
        URI endpoint = new URI(url.group(1)).parseServerAuthority();
        Checks.inRange("port", Math.max(endpoint.getPort(), 0), 0, 65_535);
        return endpoint;
      }
    } catch (URISyntaxException e) {
      throw invalidEndpoint();
    }
    throw invalidEndpoint();
  }

  /** Refuses what is wrong only once the file and the options are put together. */
  public void requireComplete() {
    if (projects.isEmpty() && !discover) {
      throw Refusal.invalid("There is nothing to watch: give --project or --discover.");
    }
    if (readTimeouts != (billingProject != null)) {
      throw Refusal.invalid(
          "--read-timeouts and --billing-project go together: reading the timeouts is a billed query.");
    }
    if (tokenFile == null
        && endpoint != null
        && !SAFE_FOR_GOOGLES_TOKENS.matcher(endpoint.toString()).matches()) {
      throw Refusal.invalid(
          "Google's credentials are not sent over plain HTTP: use an https endpoint, or --token-file.");
    }
  }

  /** Where to look before any job has been seen. */
  List<Location> knownLocations(Given given) {
    return locations.isEmpty() ? List.of(given.location()) : locations;
  }

  boolean covers(Location location) {
    return locations.isEmpty() || locations.contains(location);
  }

  // The text is not quoted, since it may hold a password.
  private static Refusal invalidEndpoint() {
    return Refusal.invalid(
        "Invalid endpoint: it must be a URL with no user or query, such as http://127.0.0.1:9470.");
  }
}

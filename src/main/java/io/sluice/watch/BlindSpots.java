package io.sluice.watch;

import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What start-up says about the alerts that cannot fire. */
public final class BlindSpots {
  private static final int MOST_NAMED = 10;

  private BlindSpots() {}

  public static List<String> of(WatchSettings settings, WatchSettings.Given given) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Refused jobs cannot be seen, so SluiceQueueFull and SluiceAdmissionDenied are off."
            + " SluiceQueueSaturated pages for a full queue.");
    String unknown = settings.readTimeouts() ? "" : withUnknownTimeouts(settings, given);
    if (!unknown.isEmpty()) {
      lines.add(
          "The queue timeouts of %s are unknown, so SluiceQueueTimeoutNear is off there, and SluiceQueueStalled does not wait for half a timeout. Set queue_timeouts in the configuration, or pass --read-timeouts --billing-project P."
              .formatted(unknown));
    }
    return lines;
  }

  private static String withUnknownTimeouts(WatchSettings settings, WatchSettings.Given given) {
    Predicate<Resource> isUnknown =
        owner ->
            settings.knownLocations(given).stream()
                .anyMatch(location ->
                    Stream.of(Priority.values())
                        .anyMatch(priority -> given.timeout(owner, location, priority) == null));
    List<String> names =
        new ArrayList<>(settings.projects().stream().filter(isUnknown).map(ProjectId::id).toList());
    if (names.size() > MOST_NAMED) {
      names = new ArrayList<>(List.of(names.size() + " projects"));
    }
    if (settings.discover() && isUnknown.test(given.hierarchy().organization())) {
      names.add("discovered projects");
    }
    return String.join(", ", names);
  }
}

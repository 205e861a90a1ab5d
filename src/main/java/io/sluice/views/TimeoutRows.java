package io.sluice.views;

import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.QueueTimeout;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import io.sluice.sql.DuckDb;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** The queue timeouts as the rows behind the three views of options. */
final class TimeoutRows {
  private TimeoutRows() {}

  /**
   * Each option as it applies to a resource.
   *
   * @param lineage the resource, and then what it inherits from
   */
  static String rows(CatalogHistory catalog, List<Resource> lineage, Location location) {
    StringJoiner rows =
        new StringJoiner(", ", "(VALUES ", ") AS options(priority, millis, level, setter, own)");
    for (Priority priority : Priority.values()) {
      String setting =
          "%s, 'DEFAULT', NULL, false".formatted(QueueTimeout.DEFAULTS.get(priority).millis());
      for (Resource resource : lineage) {
        Optional<QueueTimeout> timeout =
            resource instanceof Resource.Folder
                ? Optional.empty()
                : catalog.timeout(new TimeoutOption(resource, location, priority));
        if (timeout.isPresent()) {
          String[] path = resource.path().split("/", 2);
          setting =
              "%s, '%s', %s, %s"
                  .formatted(
                      timeout.get().millis(),
                      path[0],
                      DuckDb.string(path[1]),
                      resource.equals(lineage.get(0)));
          break;
        }
      }
      rows.add("(lower('%s'), %s)".formatted(priority, setting));
    }
    return rows.toString();
  }
}

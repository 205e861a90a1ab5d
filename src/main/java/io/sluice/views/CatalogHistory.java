package io.sluice.views;

import io.sluice.model.Edition;
import io.sluice.model.Event;
import io.sluice.model.Location;
import io.sluice.model.PoolId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.ReservationId;
import io.sluice.model.TimeoutOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What is looked up in the catalogue's log outside of SQL. Immutable. */
final class CatalogHistory {
  static final CatalogHistory EMPTY = new CatalogHistory(List.of());

  private final Map<ReservationId, NavigableMap<Long, Edition>> editions = new HashMap<>();
  private final Set<ReservationId> deleted = new HashSet<>();
  private final Map<TimeoutOption, QueueTimeout> timeouts = new HashMap<>();

  CatalogHistory(List<Event.AdminEvent> oldestFirst) {
    for (Event.AdminEvent event : oldestFirst) {
      if (event instanceof Event.ReservationChanged change) {
        ReservationId id = change.reservation().id();
        editions
            .computeIfAbsent(id, unused -> new TreeMap<>())
            .put(change.at(), change.reservation().settings().edition());
        if (change.action() == Event.Action.DELETE) {
          deleted.add(id);
        } else {
          deleted.remove(id);
        }
      } else if (event instanceof Event.QueueTimeoutChanged change && change.timeout() != null) {
        timeouts.put(change.option(), change.timeout());
      }
    }
  }

  /** Null on demand, and for a time before the log begins. */
  @Nullable Edition editionOf(PoolId pool, long at) {
    NavigableMap<Long, Edition> changes = editions.get(pool);
    Map.Entry<Long, Edition> latest = changes == null ? null : changes.floorEntry(at);
    return latest == null ? null : latest.getValue();
  }

  /** The reservations that bear a name; deleted ones only if no other does. */
  List<String> labelsOf(String name, Location location) {
    List<ReservationId> all =
        editions.keySet().stream()
            .filter(id -> id.name().equals(name) && id.location().equals(location))
            .toList();
    boolean anyExists = !deleted.containsAll(all);
    return all.stream()
        .filter(id -> !anyExists || !deleted.contains(id))
        .map(ReservationId::label)
        .sorted()
        .toList();
  }

  Optional<QueueTimeout> timeout(TimeoutOption option) {
    return Optional.ofNullable(timeouts.get(option));
  }
}

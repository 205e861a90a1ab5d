package io.sluice.views;

import io.sluice.model.Edition;
import io.sluice.model.Event;
import io.sluice.model.Location;
import io.sluice.model.PoolId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.ReservationId;
import io.sluice.model.TimeoutOption;
import io.sluice.store.SlotSettings;
import java.util.Collections;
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
  static final CatalogHistory EMPTY = new CatalogHistory(List.of(), List.of());

  private final Map<ReservationId, NavigableMap<Long, Edition>> editions = new HashMap<>();
  private final Map<String, Set<ReservationId>> byName = new HashMap<>();
  private final Map<TimeoutOption, QueueTimeout> timeouts = new HashMap<>();
  private final List<SlotSettings> slots;

  /**
   * @param oldestFirst the changes of reservations, and of the queue timeouts only those in force
   */
  CatalogHistory(List<Event.AdminEvent> oldestFirst, List<SlotSettings> slots) {
    this.slots = List.copyOf(slots);
    for (Event.AdminEvent event : oldestFirst) {
      if (event instanceof Event.ReservationChanged change) {
        ReservationId id = change.reservation().id();
        editions
            .computeIfAbsent(id, _ -> new TreeMap<>())
            .put(change.at(), change.reservation().settings().edition());
        byName.computeIfAbsent(id.name(), _ -> new HashSet<>()).add(id);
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

  /** Of every reservation in the log. */
  Set<String> names() {
    return Collections.unmodifiableSet(byName.keySet());
  }

  /** The reservations that bear a name, or did until they were deleted. */
  List<ReservationId> named(String name, Location location) {
    return byName.getOrDefault(name, Set.of()).stream()
        .filter(id -> id.location().equals(location))
        .toList();
  }

  /** Oldest first. */
  List<SlotSettings> slots() {
    return slots;
  }

  Optional<QueueTimeout> timeout(TimeoutOption option) {
    return Optional.ofNullable(timeouts.get(option));
  }
}

package io.sluice.cli.config;

import io.sluice.model.Checks;
import io.sluice.model.Edition;
import io.sluice.model.Hierarchy;
import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.Priority;
import io.sluice.model.QueueTimeout;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import io.sluice.service.Declarations;
import io.sluice.service.Declarations.DeclaredReservation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code reservations} and {@code queue_timeouts}. */
final class DeclarationSections {
  private static final ReservationSettings DEFAULTS = ReservationSettings.DEFAULTS;
  private static final PerPriority<String> TIMEOUT_KEYS =
      new PerPriority<>("interactive_ms", "batch_ms");

  /** A resource has one assignment in each location. */
  private record Assignee(Resource resource, Location location) {}

  private final Hierarchy hierarchy;
  private final Location defaultLocation;
  private final Unique<ReservationId> ids = new Unique<>();
  private final Unique<Assignee> assigned = new Unique<>();
  private final Unique<TimeoutOption> options = new Unique<>();

  private DeclarationSections(Hierarchy hierarchy, Location defaultLocation) {
    this.hierarchy = hierarchy;
    this.defaultLocation = defaultLocation;
  }

  static Declarations read(Section root, Hierarchy hierarchy, Location defaultLocation) {
    DeclarationSections reader = new DeclarationSections(hierarchy, defaultLocation);
    List<DeclaredReservation> reservations =
        root.get("reservations").items().stream().map(reader::reservation).toList();
    Map<TimeoutOption, QueueTimeout> timeouts = new LinkedHashMap<>();
    root.get("queue_timeouts").items().forEach(item -> timeouts.putAll(reader.timeouts(item)));
    return new Declarations(reservations, timeouts);
  }

  private DeclaredReservation reservation(Value item) {
    Section section =
        item.section(
            "id",
            "slot_capacity",
            "autoscale_max_slots",
            "target_job_concurrency",
            "ignore_idle_slots",
            "edition",
            "assignees");
    Value idValue = section.require("id");
    ReservationId id = idValue.as(ReservationId::parse);
    if (id.isNone()) {
      throw idValue.fault("The name \"none\" stands for on demand: choose another.");
    }
    ids.claim(id, idValue, "Reservation " + id);
    List<Resource> assignees = new ArrayList<>();
    for (Value value : section.get("assignees").items()) {
      Resource resource = value.as(hierarchy::parseKnown);
      assigned.claim(
          new Assignee(resource, id.location()),
          value,
          "An assignee has one reservation in %s, but %s"
              .formatted(id.location(), resource.path()));
      assignees.add(resource);
    }
    return new DeclaredReservation(id, section.build(DeclarationSections::settings), assignees);
  }

  private static ReservationSettings settings(Section section) {
    return new ReservationSettings(
        section.integer("slot_capacity", 0),
        section.integer("autoscale_max_slots", 0),
        section.integer("target_job_concurrency", 0),
        section.flag("ignore_idle_slots", DEFAULTS.ignoreIdleSlots()),
        section.parsed(
            "edition", name -> Checks.oneOf("edition", name, Edition.class), DEFAULTS.edition()),
        DEFAULTS.labels());
  }

  private Map<TimeoutOption, QueueTimeout> timeouts(Value item) {
    Section section =
        item.section("resource", "location", TIMEOUT_KEYS.interactive(), TIMEOUT_KEYS.batch());
    Value resourceValue = section.require("resource");
    Resource resource = resourceValue.as(hierarchy::parseKnown);
    Location location = section.parsed("location", Location::new, defaultLocation);
    Map<TimeoutOption, QueueTimeout> timeouts = new LinkedHashMap<>();
    for (Priority priority : Priority.values()) {
      TimeoutOption option =
          resourceValue.blame(() -> new TimeoutOption(resource, location, priority));
      section
          .find(TIMEOUT_KEYS.get(priority))
          .ifPresent(millis -> {
            options.claim(
                option, millis, "This timeout of %s in %s".formatted(resource.path(), location));
            timeouts.put(option, millis.blame(() -> new QueueTimeout(millis.asInt())));
          });
    }
    if (timeouts.isEmpty()) {
      throw item.fault("It sets nothing: add interactive_ms, batch_ms or both.");
    }
    return timeouts;
  }
}

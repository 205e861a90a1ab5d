package io.sluice.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A change to some of a reservation's settings. A null field keeps its value. */
public record ReservationPatch(
    @Nullable Long slotCapacity,
    @Nullable Long autoscaleMaxSlots,
    @Nullable Long targetJobConcurrency,
    @Nullable Boolean ignoreIdleSlots,
    @Nullable Edition edition,
    @Nullable Labels labels) {
  /** The patch that gives a reservation these settings and leaves its labels alone. */
  public static ReservationPatch allButLabels(ReservationSettings settings) {
    return new ReservationPatch(
        settings.slotCapacity(),
        settings.autoscaleMaxSlots(),
        settings.targetJobConcurrency(),
        settings.ignoreIdleSlots(),
        settings.edition(),
        null);
  }

  public ReservationSettings applyTo(ReservationSettings old) {
    return new ReservationSettings(
        Objects.requireNonNullElse(slotCapacity, old.slotCapacity()),
        Objects.requireNonNullElse(autoscaleMaxSlots, old.autoscaleMaxSlots()),
        Objects.requireNonNullElse(targetJobConcurrency, old.targetJobConcurrency()),
        Objects.requireNonNullElse(ignoreIdleSlots, old.ignoreIdleSlots()),
        Objects.requireNonNullElse(edition, old.edition()),
        Objects.requireNonNullElse(labels, old.labels()));
  }
}

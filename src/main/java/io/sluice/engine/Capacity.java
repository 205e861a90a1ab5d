package io.sluice.engine;

import io.sluice.model.ReservationSettings;

/**
 * What a pool has of its own.
 *
 * @param slots its baseline and its autoscale maximum
 * @param places how many jobs those slots run
 * @param baselinePlaces those that it lends while they are unused
 * @param target 0 if there is none
 */
record Capacity(long slots, int places, int baselinePlaces, int target, boolean borrows) {
  static final Capacity NONE = new Capacity(0, 0, 0, 0, false);

  static Capacity onDemand(EngineSettings engine) {
    return new Capacity(
        engine.onDemandSlots(), engine.ownPlaces(engine.onDemandSlots()), 0, 0, false);
  }

  static Capacity of(ReservationSettings reservation, EngineSettings engine) {
    long slots = reservation.slotCapacity() + reservation.autoscaleMaxSlots();
    return new Capacity(
        slots,
        engine.ownPlaces(slots),
        (int) (reservation.slotCapacity() / engine.slotsPerJob()),
        (int) reservation.targetJobConcurrency(),
        !reservation.ignoreIdleSlots());
  }
}

package io.sluice.model;

/**
 * A pool of slots that projects are assigned to.
 *
 * @param generation tells it from a deleted reservation of the same name
 */
public record Reservation(
    ReservationId id,
    long generation,
    ReservationSettings settings,
    long createdAt,
    long updatedAt) {
  public Placement placement() {
    return new Placement(id, generation);
  }
}

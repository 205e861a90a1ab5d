package io.sluice.service;

import io.sluice.model.QueueTimeout;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import java.util.List;
import java.util.Map;

/** The reservations and queue timeouts that the configuration asks for at every start. */
public record Declarations(
    List<DeclaredReservation> reservations, Map<TimeoutOption, QueueTimeout> timeouts) {
  public static final Declarations NONE = new Declarations(List.of(), Map.of());

  /** A reservation, and whose queries it runs. */
  public record DeclaredReservation(
      ReservationId id, ReservationSettings settings, List<Resource> assignees) {}
}

package io.sluice.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.model.Labels;
import io.sluice.model.Placement;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How the values that several tables share are written to a column and read back. */
final class Columns {
  // In a class of its own, so that a start-up that meets no labels does not pay for loading it.
  private static final class Json {
    static final ObjectMapper MAPPER = new ObjectMapper();
  }

  private Columns() {}

  static @Nullable String of(Labels labels) throws SQLException {
    try {
      return labels.entries().isEmpty() ? null : Json.MAPPER.writeValueAsString(labels.entries());
    } catch (JsonProcessingException e) {
      throw new SQLException(e);
    }
  }

  static Labels labels(@Nullable String json) throws SQLException {
    try {
      return json == null
          ? Labels.NONE
          : Labels.of(Json.MAPPER.readValue(json, new TypeReference<Map<String, String>>() {}));
    } catch (JsonProcessingException e) {
      throw new SQLException(e);
    }
  }

  static @Nullable String reservationOf(Placement placement) {
    return placement.pool() instanceof ReservationId id ? id.label() : null;
  }

  static Placement placement(
      RegionalProject project, @Nullable String reservation, long generation) {
    return reservation == null
        ? Placement.onDemand(project.project(), project.location())
        : new Placement(ReservationId.parse(reservation), generation);
  }
}

package io.sluice.store;

import io.sluice.model.Labels;
import io.sluice.model.Placement;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** How the values that several tables share are written to a column and read back. */
final class Columns {
  // In a class of its own, so that a start-up that reads no JSON does not pay for loading it.
  private static final class Json {
    static final ObjectMapper MAPPER = new ObjectMapper();
  }

  private Columns() {}

  static JsonNode json(String text) throws SQLException {
    try {
      return Json.MAPPER.readTree(text);
    } catch (JacksonException e) {
      throw new SQLException("A stored value is not JSON", e);
    }
  }

  static @Nullable String of(Labels labels) {
    if (labels.entries().isEmpty()) {
      return null;
    }
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    labels.entries().forEach(json::put);
    return json.toString();
  }

  static Labels labels(@Nullable String text) throws SQLException {
    if (text == null) {
      return Labels.NONE;
    }
    Map<String, String> entries = new HashMap<>();
    json(text).forEachEntry((key, value) -> entries.put(key, value.asString()));
    return Labels.of(entries);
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

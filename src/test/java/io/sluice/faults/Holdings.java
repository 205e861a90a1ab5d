package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/**
 * One project's part of the catalogue.
 *
 * @param targets of its reservations, by name
 * @param assignedTo the name of one of them, or empty
 * @param timeoutMs for its interactive jobs, or empty
 * @param logged how many changes to its reservations there have been
 */
record Holdings(Map<String, Integer> targets, String assignedTo, String timeoutMs, int logged) {
  static final Holdings NONE = new Holdings(Map.of(), "", "", 0);

  Holdings withTarget(String name, int target) {
    Map<String, Integer> changed = new TreeMap<>(targets);
    changed.put(name, target);
    return new Holdings(changed, assignedTo, timeoutMs, logged + 1);
  }

  Holdings without(String name) {
    Map<String, Integer> changed = new TreeMap<>(targets);
    changed.remove(name);
    return new Holdings(changed, assignedTo.equals(name) ? "" : assignedTo, timeoutMs, logged + 1);
  }

  Holdings assigned(String name) {
    return new Holdings(targets, name, timeoutMs, logged);
  }

  Holdings withTimeout(String millis) {
    return new Holdings(targets, assignedTo, millis, logged);
  }

  /** As INFORMATION_SCHEMA has them. */
  static Holdings inViews(Line line) {
    String sql =
        """
        SELECT 'target', reservation_name, target_job_concurrency FROM %s
        UNION ALL SELECT 'assignment', reservation_name, 0 FROM %s
        UNION ALL SELECT 'timeout', option_value, 0 FROM %s
        UNION ALL SELECT 'log', '', COUNT(*) FROM %s\
        """
            .formatted(
                line.view("RESERVATIONS"),
                line.view("ASSIGNMENTS"),
                line.view("PROJECT_OPTIONS"),
                line.view("RESERVATION_CHANGES"));
    Map<String, Integer> targets = new TreeMap<>();
    Map<String, List<String>> single = new HashMap<>();
    for (List<String> row : line.select(sql)) {
      if (row.get(0).equals("target")) {
        targets.put(row.get(1), Integer.valueOf(row.get(2)));
      } else {
        assertThat(single.put(row.get(0), row)).isNull();
      }
    }
    List<String> absent = List.of("", "");
    return new Holdings(
        targets,
        single.getOrDefault("assignment", absent).get(1),
        single.getOrDefault("timeout", absent).get(1),
        Integer.parseInt(single.get("log").get(2)));
  }

  /** With the reservations and the assignment as the Reservation API has them. */
  Holdings reread(Line line, String reservations) {
    Map<String, Integer> listed = new TreeMap<>();
    for (JsonNode each : line.get(reservations).path("reservations")) {
      listed.put(reservationIn(each), each.required("concurrency").asInt());
    }
    StringJoiner assigned = new StringJoiner(",");
    line.get(reservations + "/-/assignments")
        .path("assignments")
        .forEach(each -> assigned.add(reservationIn(each)));
    return new Holdings(listed, assigned.toString(), timeoutMs, logged);
  }

  private static String reservationIn(JsonNode resource) {
    return resource.required("name").asString().split("/", -1)[5];
  }
}

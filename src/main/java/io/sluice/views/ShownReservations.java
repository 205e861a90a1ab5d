package io.sluice.views;

import io.sluice.backend.DuckInstance;
import io.sluice.backend.DuckQuery;
import io.sluice.model.ProjectId;
import io.sluice.model.ReservationId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The reservations that the views in one query show. Only these can be meant by a bare name, so
 * another tenant's can neither take the name nor be given away.
 */
final class ShownReservations {
  private static final String SERVED =
      """
      WITH jobs AS NOT MATERIALIZED (
        FROM (FROM history.main.unfinished UNION ALL FROM history.main.finished) WHERE %s)
      SELECT reservation FROM jobs
      UNION SELECT unnest(stays).reservation FROM jobs WHERE stays IS NOT NULL\
      """;

  private final @Nullable DuckInstance history;
  private final Set<String> jobFilters = new HashSet<>();
  private final Set<ProjectId> adminProjects = new HashSet<>();
  private @Nullable Set<String> served;

  /**
   * @param history null for a query that is only checked
   */
  ShownReservations(@Nullable DuckInstance history) {
    this.history = history;
  }

  void showJobs(String filter) {
    if (jobFilters.add("(" + filter + ")")) {
      served = null;
    }
  }

  void showReservationsOf(ProjectId admin) {
    adminProjects.add(admin);
  }

  boolean contains(ReservationId id) {
    if (adminProjects.contains(id.project())) {
      return true;
    }
    if (served == null) {
      served = readServed();
    }
    return served.contains(id.label());
  }

  private Set<String> readServed() {
    if (history == null || jobFilters.isEmpty()) {
      return Set.of();
    }
    try (Connection connection = history.connect();
        Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(SERVED.formatted(String.join(" OR ", jobFilters)))) {
      Set<String> labels = new HashSet<>();
      while (rows.next()) {
        labels.add(rows.getString(1));
      }
      return Collections.unmodifiableSet(labels);
    } catch (SQLException e) {
      throw DuckQuery.failureOf(e, history);
    }
  }
}

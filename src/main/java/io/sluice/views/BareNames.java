package io.sluice.views;

import io.sluice.backend.DuckInstance;
import io.sluice.backend.DuckQuery;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.model.ReservationId;
import io.sluice.sql.DuckDb;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells which reservation a bare name means in one query. Only those that its views show count, so
 * another tenant's can neither take the name nor be given away.
 */
final class BareNames {
  private static final String SERVED =
      """
      SELECT 1 FROM (FROM history.main.unfinished UNION ALL FROM history.main.finished)
      WHERE (%1$s) AND (reservation = %2$s
        OR list_contains(list_transform(stays, lambda stay: stay.reservation), %2$s))
      LIMIT 1""";

  private final @Nullable DuckInstance history;
  private final Set<String> jobFilters = new HashSet<>();
  private final Set<ProjectId> adminProjects = new HashSet<>();
  private final Map<ReservationId, Boolean> served = new HashMap<>();

  /**
   * @param history null for a query that is only checked
   */
  BareNames(@Nullable DuckInstance history) {
    this.history = history;
  }

  void showJobs(String filter) {
    if (jobFilters.add("(" + filter + ")")) {
      served.clear();
    }
  }

  void showReservationsOf(ProjectId admin) {
    adminProjects.add(admin);
  }

  /** The label of the one bearer of the name that is shown, or the name if none is. */
  String resolve(String name, List<ReservationId> bearers) {
    List<String> shown =
        bearers.stream()
            .filter(
                id ->
                    adminProjects.contains(id.project())
                        || served.computeIfAbsent(id, this::hasServed))
            .map(ReservationId::label)
            .sorted()
            .toList();
    if (shown.size() > 1) {
      throw new Refusal(
          Refusal.Kind.INVALID_QUERY,
          "The reservation name %s is ambiguous. Compare reservation_id with one of %s."
              .formatted(Refusal.quote(name), String.join(", ", shown)));
    }
    return shown.isEmpty() ? name : shown.get(0);
  }

  private boolean hasServed(ReservationId id) {
    if (history == null || jobFilters.isEmpty()) {
      return false;
    }
    String sql = SERVED.formatted(String.join(" OR ", jobFilters), DuckDb.string(id.label()));
    try (Connection connection = history.connect();
        Statement statement = connection.createStatement();
        ResultSet job = statement.executeQuery(sql)) {
      return job.next();
    } catch (SQLException e) {
      throw DuckQuery.failureOf(e, history);
    }
  }
}

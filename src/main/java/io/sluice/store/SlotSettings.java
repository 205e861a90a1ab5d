package io.sluice.store;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The configured slots from some time on, kept so that past figures outlive a change. */
public record SlotSettings(long since, int slotsPerJob, int committedSlots) {
  static List<SlotSettings> oldestFirst(Session session) throws SQLException {
    List<SlotSettings> log = new ArrayList<>();
    session.query(
        "SELECT changed_at, slots_per_job, committed_slots FROM slot_changes ORDER BY position",
        row -> log.add(new SlotSettings(row.getLong(1), row.getInt(2), row.getInt(3))));
    return log;
  }

  void appendIfChanged(Session session) throws SQLException {
    List<SlotSettings> log = oldestFirst(session);
    SlotSettings last = log.isEmpty() ? null : log.getLast();
    if (last == null || last.slotsPerJob != slotsPerJob || last.committedSlots != committedSlots) {
      session.update(
          "INSERT INTO slot_changes VALUES (?, ?, ?, ?)",
          log.size(),
          since,
          slotsPerJob,
          committedSlots);
      session.update("UPDATE checkpoint SET time = ? WHERE time < ?", since, since);
    }
  }
}

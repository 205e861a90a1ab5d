package io.sluice.store;

import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobStatus;
import io.sluice.model.Location;
import io.sluice.model.Placement;
import io.sluice.model.Progress;
import io.sluice.model.ProjectId;
import io.sluice.model.RegionalProject;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The log of queues that moved between pools. One row stands for all of a project's waiting jobs,
 * so a move of any size is one small, atomic write, and recovery works out where each job went.
 */
final class QueueMoves {
  private record Move(long at, long lastSequence, Placement from, Placement to) {}

  private final Map<RegionalProject, List<Move>> oldestFirst = new HashMap<>();

  static void write(Session session, Event.QueueMoved move, Stamp stamp) throws SQLException {
    session.update(
        "INSERT INTO queue_moves VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        stamp.nextPosition(),
        move.at(),
        move.project().id(),
        move.from().pool().location().name(),
        move.lastSequence(),
        Columns.reservationOf(move.from()),
        move.from().generation(),
        Columns.reservationOf(move.to()),
        move.to().generation());
  }

  /** The moves that unfinished jobs may have made. */
  static QueueMoves read(Session session) throws SQLException {
    return readFrom(
        session,
        session.number("SELECT coalesce(min(sequence), ?) FROM live_jobs", Long.MAX_VALUE));
  }

  /** The moves that jobs from this sequence number on may have made. */
  static QueueMoves readFrom(Session session, long sequence) throws SQLException {
    QueueMoves moves = new QueueMoves();
    session.query(
        "SELECT * FROM queue_moves WHERE last_sequence >= ? ORDER BY position",
        row -> {
          var project =
              new RegionalProject(
                  new ProjectId(row.getString("project")), new Location(row.getString("location")));
          Move move =
              new Move(
                  row.getLong("moved_at"),
                  row.getLong("last_sequence"),
                  Columns.placement(
                      project, row.getString("from_reservation"), row.getLong("from_generation")),
                  Columns.placement(
                      project, row.getString("to_reservation"), row.getLong("to_generation")));
          moves.oldestFirst.computeIfAbsent(project, _ -> new ArrayList<>()).add(move);
        },
        sequence);
    return moves;
  }

  /** Deletes moves from before the cutoff, but none that an unfinished job may depend on. */
  static int prune(Session session, long cutoff, int most) throws SQLException {
    return session.update(
        "DELETE FROM queue_moves"
            + " WHERE position IN (SELECT position FROM queue_moves ORDER BY position LIMIT ?)"
            + " AND moved_at < ?"
            + " AND NOT EXISTS (SELECT 1 FROM live_jobs WHERE sequence <= last_sequence)",
        most,
        cutoff);
  }

  /** The pools that a job left while it waited, given the reservation that it was submitted to. */
  List<Feed.Departure> departures(JobStatus status, @Nullable String submitted) {
    Job job = status.job();
    List<Move> moves = oldestFirst.get(job.request().regionalProject());
    if (moves == null) {
      return List.of();
    }
    Progress.Running run = status.run();
    long waitedUntil =
        run != null
            ? run.startedAt()
            : status.progress() instanceof Progress.Done done ? done.endedAt() : Job.NEVER;
    List<Feed.Departure> departures = new ArrayList<>();
    String reservation = submitted;
    for (Move move : moves) {
      if (job.sequence() <= move.lastSequence
          && move.at <= waitedUntil
          && Objects.equals(reservation, Columns.reservationOf(move.from))) {
        departures.add(new Feed.Departure(move.at, move.from.pool()));
        reservation = Columns.reservationOf(move.to);
      }
    }
    return List.copyOf(departures);
  }

  /** Where a job that is still waiting is now. */
  Placement follow(Job job, Placement submitted) {
    Placement placement = submitted;
    for (Move move : oldestFirst.getOrDefault(job.request().regionalProject(), List.of())) {
      if (job.sequence() <= move.lastSequence && placement.equals(move.from)) {
        placement = move.to;
      }
    }
    return placement;
  }
}

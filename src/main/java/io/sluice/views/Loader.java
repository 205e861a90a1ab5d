package io.sluice.views;

import io.sluice.backend.QueryFailure;
import io.sluice.model.Assignment;
import io.sluice.model.Edition;
import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobError;
import io.sluice.model.JobKind;
import io.sluice.model.JobStatus;
import io.sluice.model.Labels;
import io.sluice.model.PoolId;
import io.sluice.model.Progress;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationSettings;
import io.sluice.store.Feed;
import io.sluice.store.SlotSettings;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Writes one pull into the tables of {@code history.sql}, as one transaction. A pull that brings
 * nothing writes nothing.
 */
final class Loader implements Feed.Reader, AutoCloseable {
  // An appender holds 2,048 rows outside any limit, and a query's text may be a megabyte.
  private static final int MOST_BUFFERED_CHARACTERS = 8 << 20;

  private static final int BYTES_BESIDE_TEXT = 100;

  private final DuckDBConnection connection;
  private final long pull;
  private final Map<String, DuckDBAppender> appenders = new HashMap<>();
  private CatalogHistory catalog;
  private long firstFinished = -1;
  private long buffered;
  private long roomBytes;
  private boolean writing;

  /**
   * @param pull higher than that of any earlier loader on this connection
   * @param roomBytes how much of the disk the pull may take
   */
  Loader(DuckDBConnection connection, CatalogHistory catalog, long pull, long roomBytes) {
    this.roomBytes = roomBytes;
    this.connection = connection;
    this.catalog = catalog;
    this.pull = pull;
  }

  @Override
  public void catalog(List<Event.AdminEvent> log, List<SlotSettings> slots) throws SQLException {
    catalog = new CatalogHistory(log, slots);
    execute("DELETE FROM reservation_log; DELETE FROM assignment_log");
    long position = 0;
    for (Event.AdminEvent event : log) {
      if (event instanceof Event.ReservationChanged change) {
        ReservationSettings settings = change.reservation().settings();
        change("reservation_log", position++, event, change.action(), change.reservation().id())
            .append(settings.slotCapacity())
            .append(settings.autoscaleMaxSlots())
            .append(settings.targetJobConcurrency())
            .append(settings.ignoreIdleSlots())
            .append(settings.edition().name())
            .append(pairs(settings.labels()))
            .endRow();
      } else if (event instanceof Event.AssignmentChanged change) {
        Assignment assignment = change.assignment();
        change("assignment_log", position++, event, change.action(), assignment.id().reservation())
            .append(assignment.id().name())
            .append(assignment.assignee().path())
            .append(assignment.jobType().name())
            .endRow();
      }
    }
  }

  private DuckDBAppender change(
      String table, long position, Event.AdminEvent event, Event.Action action, ReservationId id)
      throws SQLException {
    return appender(table)
        .beginRow()
        .append(position)
        .append(event.at())
        .append(event.by().name())
        .append(action.name())
        .append(id.project().id())
        .append(id.location().name())
        .append(id.name());
  }

  @Override
  public void finished(long position, Feed.Entry job) throws SQLException {
    firstFinished = firstFinished < 0 ? position : firstFinished;
    append(appender("finished"), position, job);
  }

  @Override
  public void forgetUnfinished() throws SQLException {
    execute("DELETE FROM unfinished");
  }

  @Override
  public void unfinished(Feed.Entry job) throws SQLException {
    append(appender("unfinished"), pull, job);
  }

  void prune(long oldest) throws SQLException {
    execute("DELETE FROM finished WHERE position < " + oldest);
  }

  /** Returns the catalogue as it is after this pull. */
  CatalogHistory commit() throws SQLException {
    for (DuckDBAppender appender : appenders.values()) {
      appender.flush();
    }
    if (appenders.containsKey("unfinished")) {
      supersede("unfinished WHERE position = " + pull);
    }
    if (firstFinished >= 0) {
      supersede("finished WHERE position >= " + firstFinished);
    }
    if (writing) {
      execute("COMMIT");
    }
    return catalog;
  }

  private void supersede(String newer) throws SQLException {
    execute(
        "DELETE FROM unfinished WHERE position <> %s AND sequence IN (SELECT sequence FROM %s)"
            .formatted(pull, newer));
  }

  private void append(DuckDBAppender row, long position, Feed.Entry entry) throws SQLException {
    int characters = entry.query() == null ? 0 : entry.query().length();
    roomBytes -= BYTES_BESIDE_TEXT + characters;
    if (roomBytes < 0) {
      throw QueryFailure.resourcesExceeded(
          "the service has no disk space left for the job history behind INFORMATION_SCHEMA.");
    }
    JobStatus status = entry.status();
    Job job = status.job();
    long queuedAt = job.createdAt();
    List<List<@Nullable Object>> stays = new ArrayList<>();
    for (Feed.Departure move : entry.moves()) {
      stays.add(
          Arrays.asList(
              queuedAt, move.at(), reservation(move.from()), edition(move.from(), queuedAt)));
      queuedAt = move.at();
    }
    Progress.Running run = status.run();
    JobError error = status.error();
    row.beginRow()
        .append(position)
        .append(job.sequence())
        .append(job.project().id())
        .append(job.request().location().name())
        .append(job.key().id())
        .append(job.creator().name())
        .append(job.priority().name())
        .append(Objects.requireNonNullElse(entry.statementType(), JobKind.LEASE.name()))
        .append(entry.query())
        .append(pairs(entry.labels()))
        .append(reservation(status.pool()))
        .append(edition(status.pool(), run == null ? queuedAt : run.startedAt()))
        .append(stays.isEmpty() ? null : stays)
        .append(error == null ? null : error.reason())
        .append(error == null ? null : error.message());
    time(row, job.createdAt());
    time(row, queuedAt);
    time(row, run == null ? null : run.startedAt());
    time(row, status.progress() instanceof Progress.Done done ? done.endedAt() : null);
    row.endRow();
    buffered += characters;
    if (buffered > MOST_BUFFERED_CHARACTERS) {
      row.flush();
      buffered = 0;
    }
  }

  private static void time(DuckDBAppender row, @Nullable Long millis) throws SQLException {
    if (millis == null) {
      row.appendNull();
    } else {
      row.appendEpochMicros(millis * 1000);
    }
  }

  private static List<List<String>> pairs(Labels labels) {
    List<List<String>> pairs = new ArrayList<>();
    labels.entries().forEach((key, value) -> pairs.add(List.of(key, value)));
    return pairs;
  }

  private static @Nullable String reservation(PoolId pool) {
    return pool instanceof ReservationId id ? id.label() : null;
  }

  private @Nullable String edition(PoolId pool, long at) {
    Edition edition = catalog.editionOf(pool, at);
    return edition == null ? null : edition.name();
  }

  private DuckDBAppender appender(String table) throws SQLException {
    DuckDBAppender appender = appenders.get(table);
    if (appender == null) {
      begin();
      appender = connection.createAppender("history", "main", table);
      appenders.put(table, appender);
    }
    return appender;
  }

  private void begin() throws SQLException {
    if (!writing) {
      writing = true;
      execute("BEGIN");
    }
  }

  private void execute(String sql) throws SQLException {
    begin();
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** After a failure the transaction stays open, and ends with the connection. */
  @Override
  public void close() throws SQLException {
    for (DuckDBAppender appender : appenders.values()) {
      appender.close();
    }
  }
}

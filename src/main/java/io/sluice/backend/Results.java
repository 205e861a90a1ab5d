package io.sluice.backend;

import io.sluice.model.Checks;
import io.sluice.model.Column;
import io.sluice.model.Refusal;
import io.sluice.model.ResultPage;
import io.sluice.model.SqlValue;
import io.sluice.threads.Daemons;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import tools.jackson.core.JacksonException;

/**
 * The rows of finished queries, on disk under their ids. A result appears whole or not at all,
 * survives a crash once committed, and goes when it is old or its space is needed. Safe to call
 * from any thread; every method blocks.
 *
 * <p>Rows are cut into blocks. Full blocks go to a file of the result's own, and the last one into
 * the {@link ResultIndex}, so a small result needs no file and costs one flush.
 */
public final class Results implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Results.class.getName());
  // In a small heap pages are shorter, so that several clients can read at once.
  static final long PAGE_WEIGHT = Math.min(10_000_000, Runtime.getRuntime().maxMemory() / 256);
  private static final Duration SWEEP_EVERY = Duration.ofMinutes(1);
  private static final int REMOVED_AT_ONCE = 500;

  /**
   * How much is kept, and for how long.
   *
   * @param resultBytes the most that one result may take
   * @param totalBytes the most that all may take together
   * @param spareDiskBytes what results leave free on their disk, for the store
   */
  public record Limits(Duration keptFor, long resultBytes, long totalBytes, long spareDiskBytes) {
    public static final Limits DEFAULT =
        new Limits(Duration.ofHours(24), 1_000_000_000L, 10_000_000_000L, 256L << 20);

    /** A result is reached through its job, so it is of no use for longer than that is kept. */
    public Limits forJobsKept(Duration retention) {
      Duration shorter = retention.compareTo(keptFor) < 0 ? retention : keptFor;
      return new Limits(shorter, resultBytes, totalBytes, spareDiskBytes);
    }
  }

  private final ResultFiles files;
  private final ResultIndex index;
  private final InstantSource clock;
  private final Limits limits;
  private final ScheduledExecutorService sweeper =
      Executors.newSingleThreadScheduledExecutor(Daemons.named("sluice-results"));

  private long storedBytes;
  private long uncommittedBytes;

  private Results(ResultFiles files, ResultIndex index, InstantSource clock, Limits limits)
      throws SQLException {
    this.files = files;
    this.index = index;
    this.clock = clock;
    this.limits = limits;
    storedBytes = index.totalBytes();
  }

  /**
   * Opens the results under a data folder that this process alone is using.
   *
   * @throws Refusal if they cannot be read, or a newer Sluice wrote them
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The sweep reports its own failures.
  public static Results open(Path data, InstantSource clock, Limits limits) {
    Path folder = data.toAbsolutePath().resolve("results");
    try {
      ResultFiles files = new ResultFiles(folder);
      ResultIndex index = ResultIndex.open(folder);
      for (UUID id : files.ids()) {
        if (index.find(id).isEmpty()) {
          files.delete(id);
        }
      }
      Results results = new Results(files, index, clock, limits);
      results.sweeper.scheduleWithFixedDelay(
          results::sweep, 0, SWEEP_EVERY.toSeconds(), TimeUnit.SECONDS);
      return results;
    } catch (IOException | SQLException e) {
      throw new Refusal(
          Refusal.Kind.FAILED_PRECONDITION,
          "Cannot open the query results in %s: %s. Removing that folder loses only results."
              .formatted(folder, e.getMessage()));
    }
  }

  /**
   * Begins a result, in place of any that has this id.
   *
   * @throws QueryFailure here and from the writer, if the result cannot be kept
   */
  public synchronized ResultWriter write(UUID id, List<Column> schema) {
    try {
      Optional<ResultIndex.Entry> earlier = index.find(id);
      if (earlier.isPresent()) {
        remove(List.of(earlier.get().size()));
      }
      return new ResultWriter(this, files, id, schema);
    } catch (IOException | SQLException e) {
      throw cannotStore(e);
    }
  }

  /**
   * Up to {@code maxRows} rows, fewer if they pass about 10 MB, but at least one if any is asked
   * for and left. Empty if the result has gone or never was.
   */
  public Optional<ResultPage> page(UUID id, long firstRow, int maxRows) {
    Checks.inRange("first row", firstRow, 0, Long.MAX_VALUE);
    try {
      Optional<ResultIndex.Entry> entry = index.find(id);
      return entry.isEmpty() || entry.get().storedAt() <= expiredUpTo()
          ? Optional.empty()
          : Optional.of(read(entry.get(), firstRow, maxRows));
    } catch (NoSuchFileException removedMeanwhile) {
      return Optional.empty();
    } catch (IOException | SQLException | JacksonException e) {
      throw new IllegalStateException("Cannot read result " + id, e);
    }
  }

  private ResultPage read(ResultIndex.Entry entry, long firstRow, int maxRows)
      throws IOException, SQLException {
    List<Column> schema = SchemaJson.read(entry.schema());
    long wanted = Math.min(maxRows, entry.rows() - firstRow);
    List<List<SqlValue>> rows = new ArrayList<>();
    long weight = 0;
    while (rows.size() < wanted && weight < PAGE_WEIGHT) {
      try (StoredRows.Reader block = readerAt(entry, schema, firstRow + rows.size())) {
        do {
          List<SqlValue> row = block.next();
          rows.add(row);
          weight += StoredRows.weight(row);
        } while (rows.size() < wanted && weight < PAGE_WEIGHT && block.hasNext());
      }
    }
    return new ResultPage(schema, entry.rows(), firstRow, rows);
  }

  private StoredRows.Reader readerAt(ResultIndex.Entry entry, List<Column> schema, long row)
      throws IOException, SQLException {
    if (row >= entry.tailFirstRow()) {
      return new StoredRows.Reader(entry.tail(), schema, row - entry.tailFirstRow());
    }
    UUID id = entry.size().id();
    ResultIndex.Block block =
        index.blockHolding(id, row).orElseThrow(() -> new NoSuchFileException(id.toString()));
    return new StoredRows.Reader(files.read(id, block), schema, row - block.firstRow());
  }

  /** Takes space for more of a result that has {@code held} bytes, from the oldest if need be. */
  synchronized void reserve(long held, long more) throws IOException, SQLException {
    if (held + more > limits.resultBytes()) {
      throw QueryFailure.responseTooLarge(
          "a result may hold at most %s MB.".formatted(limits.resultBytes() / 1_000_000));
    }
    long lacking =
        Math.max(
            storedBytes + uncommittedBytes + more - limits.totalBytes(),
            limits.spareDiskBytes() + more - files.freeBytes());
    if (lacking > storedBytes) {
      String cause = "the service has no disk space left for its result.";
      throw uncommittedBytes > held
          ? QueryFailure.crowdedOut(cause)
          : QueryFailure.resourcesExceeded(cause);
    }
    if (lacking > 0) {
      remove(index.oldest(lacking));
    }
    uncommittedBytes += more;
  }

  synchronized void release(long bytes) {
    uncommittedBytes -= bytes;
  }

  synchronized void commit(ResultIndex.Entry entry, List<ResultIndex.Block> blocks)
      throws SQLException {
    index.add(entry, blocks);
    storedBytes += entry.size().bytes();
    release(entry.size().bytes());
  }

  long now() {
    return clock.millis();
  }

  /** Removes what has expired, a little at a time so that queries can finish meanwhile. */
  void sweep() {
    try {
      boolean more = true;
      while (more) {
        more = removeSomeExpired();
      }
    } catch (IOException | SQLException e) {
      LOG.log(System.Logger.Level.WARNING, "Cannot remove expired query results: " + e);
    }
  }

  private synchronized boolean removeSomeExpired() throws IOException, SQLException {
    if (sweeper.isShutdown()) {
      return false;
    }
    List<ResultIndex.Size> expired = index.storedUpTo(expiredUpTo(), REMOVED_AT_ONCE);
    remove(expired);
    return !expired.isEmpty();
  }

  private long expiredUpTo() {
    return now() - limits.keptFor().toMillis();
  }

  // The index first: a file without an entry is cleared at the next start.
  private void remove(List<ResultIndex.Size> doomed) throws IOException, SQLException {
    index.remove(doomed);
    storedBytes -= doomed.stream().mapToLong(ResultIndex.Size::bytes).sum();
    for (ResultIndex.Size result : doomed) {
      files.delete(result.id());
    }
  }

  static QueryFailure cannotStore(Exception cause) {
    LOG.log(System.Logger.Level.WARNING, "Cannot store a query result: " + cause);
    return QueryFailure.resourcesExceeded("its result could not be written to the service's disk.");
  }

  @Override
  public synchronized void close() {
    sweeper.shutdown();
    try {
      index.close();
    } catch (SQLException e) {
      LOG.log(System.Logger.Level.WARNING, "Cannot close the query results: " + e);
    }
  }
}

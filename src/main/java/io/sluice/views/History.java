package io.sluice.views;

import static java.util.Objects.requireNonNull;

import io.sluice.backend.DuckInstance;
import io.sluice.backend.QueryFailure;
import io.sluice.model.Refusal;
import io.sluice.sql.DuckDb;
import io.sluice.store.Feed;
import io.sluice.store.StoreException;
import io.sluice.threads.Daemons;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a copy of the store's jobs and catalogue in DuckDB, on a thread of its own. Nothing is
 * opened until a query asks, or has asked before and left a file; from then on it follows the
 * store, so that a query has little to wait for and what is past retention goes.
 */
final class History implements AutoCloseable {
  /**
   * A state of the history that holds everything committed before it was asked for.
   *
   * @param now no stored event is later
   */
  record Moment(long now, CatalogHistory catalog) {}

  /** A moment, and the DuckDB in which to query it. */
  record Current(Moment moment, DuckInstance duckDb) {}

  private static final System.Logger LOG = System.getLogger(History.class.getName());
  private static final Duration FOLLOW_EVERY = Duration.ofSeconds(5);
  // The number changes with history.sql, and a file of any other name is removed.
  private static final String FILE = "history-1.duckdb";
  private static final Pattern NO_MEMORY =
      Pattern.compile("Out of Memory|(?i:(failed to|could not) (pin|allocate))");
  private static final Pattern NO_ROOM = Pattern.compile(NO_MEMORY + "|No space left");
  private static final Pattern DAMAGE = Pattern.compile("(?i)corrupt|checksum|could not read");

  private final Path folder;
  private final long memoryBytes;
  private final Supplier<Feed> feeds;
  private final InstantSource clock;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Daemons.named("sluice-views-history", DuckDb::newThread));
  private final AtomicReference<@Nullable CompletableFuture<Current>> next =
      new AtomicReference<>();
  private final AtomicBoolean following = new AtomicBoolean();
  private volatile double loaded;
  private volatile @Nullable Long busySince;
  private volatile @Nullable Feed feed;
  private @Nullable DuckInstance duckDb;
  private @Nullable Replica replica;

  History(Path data, long memoryBytes, Supplier<Feed> feeds, InstantSource clock) {
    this.folder = data.toAbsolutePath().normalize().resolve("history");
    this.memoryBytes = memoryBytes;
    this.feeds = feeds;
    this.clock = clock;
    if (Files.exists(folder)) {
      follow();
    }
  }

  /**
   * Catches up with the store.
   *
   * @param patience how long a catch-up may take before it counts as loading
   * @throws Refusal if the history is loading or cannot be read
   */
  Current await(Duration patience) {
    Long since = busySince;
    long left = patience.toNanos() - (since == null ? 0 : System.nanoTime() - since);
    try {
      return current().get(left, TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      throw unavailable("is loading from the store (%s%% so far)".formatted((int) (100 * loaded)));
    } catch (ExecutionException e) {
      if (e.getCause() instanceof QueryFailure noRoom) {
        throw noRoom;
      }
      if (NO_MEMORY.matcher(String.valueOf(e.getMessage())).find()) {
        throw QueryFailure.crowdedOut("there is not enough memory to update the job history.");
      }
      throw unavailable("cannot be read now; the service's log has the cause");
    } catch (InterruptedException | RejectedExecutionException e) {
      throw unavailable("is closed, since the service is stopping");
    }
  }

  private static Refusal unavailable(String state) {
    return new Refusal(
        Refusal.Kind.UNAVAILABLE,
        "The history behind INFORMATION_SCHEMA " + state + ". Try again shortly.");
  }

  /** All who ask while one catch-up runs share the next. */
  private CompletableFuture<Current> current() {
    follow();
    CompletableFuture<Current> fresh = new CompletableFuture<>();
    CompletableFuture<Current> shared = next.compareAndExchange(null, fresh);
    if (shared == null) {
      thread.execute(() -> answer(fresh));
    }
    return Objects.requireNonNullElse(shared, fresh);
  }

  /** Begins again from nothing if a query failed because the file is damaged, and says so. */
  boolean mend(Current used, QueryFailure failure) {
    if (!isDamaged(used.duckDb, failure.error().message())) {
      return false;
    }
    thread.execute(() -> {
      if (used.duckDb.equals(duckDb)) {
        discard(failure.error().message());
      }
    });
    return true;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure is logged, and met again by a query.
  private void follow() {
    if (!following.getAndSet(true)) {
      long seconds = FOLLOW_EVERY.toSeconds();
      thread.scheduleWithFixedDelay(this::current, seconds, seconds, TimeUnit.SECONDS);
    }
  }

  private void answer(CompletableFuture<Current> future) {
    next.set(null);
    busySince = System.nanoTime();
    try {
      Current current = catchUpOrRebuild();
      busySince = null;
      future.complete(current);
    } catch (SQLException | IOException | RuntimeException | Error e) {
      busySince = null;
      closeReplica();
      if (!thread.isShutdown()) {
        LOG.log(System.Logger.Level.WARNING, "Cannot update the history: " + e.getMessage());
      }
      future.completeExceptionally(e);
    }
  }

  private Current catchUpOrRebuild() throws SQLException, IOException {
    try {
      return catchUp();
    } catch (SQLException | StoreException e) {
      String cause = String.valueOf(e.getMessage());
      // The feed also reports, as the store's, a failure of what it hands its rows to.
      boolean damaged =
          e instanceof SQLException
              ? !NO_ROOM.matcher(cause).find()
              : isDamaged(requireNonNull(duckDb), cause);
      if (!damaged) {
        throw e;
      }
      discard(cause);
      return catchUp();
    }
  }

  /** A query can fail with any words that it likes, so they are only a reason to look. */
  private static boolean isDamaged(DuckInstance duckDb, String failure) {
    if (!DAMAGE.matcher(failure).find()) {
      return false;
    }
    try {
      Replica.readEverything(duckDb);
      return false;
    } catch (SQLException e) {
      return DAMAGE.matcher(String.valueOf(e.getMessage())).find();
    }
  }

  private Current catchUp() throws SQLException, IOException {
    if (duckDb == null) {
      removeFiles(name -> !name.startsWith(FILE));
      duckDb = new DuckInstance(memoryBytes, folder.resolve("spill"), List.of(folder));
    }
    if (replica == null) {
      replica = Replica.open(duckDb, folder.resolve(FILE), this::openFeed);
    }
    while (!thread.isShutdown()) {
      // Read first: the pull then holds all that was committed by this time.
      long now = clock.millis();
      Feed.Pulled pulled = replica.pull(DuckInstance.roomIn(folder));
      loaded = pulled.done();
      if (pulled.done() == 1) {
        return new Current(new Moment(Math.max(now, pulled.time()), replica.catalog()), duckDb);
      }
    }
    throw new IllegalStateException("The service is stopping");
  }

  private Feed openFeed() {
    Feed opened = feeds.get();
    feed = opened;
    return opened;
  }

  private void discard(String cause) {
    LOG.log(System.Logger.Level.WARNING, "Rebuilding the history from the store: " + cause);
    closeFile();
    loaded = 0;
    try {
      removeFiles(name -> true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void removeFiles(Predicate<String> named) throws IOException {
    try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (named.test(file.getFileName().toString())) {
          Files.delete(file);
        }
      }
    }
  }

  private void closeReplica() {
    try {
      if (replica != null) {
        replica.close();
      }
    } catch (SQLException e) {
      LOG.log(System.Logger.Level.WARNING, "The history did not close cleanly: " + e.getMessage());
    }
    replica = null;
  }

  private void closeFile() {
    closeReplica();
    if (duckDb != null) {
      duckDb.close();
      duckDb = null;
    }
  }

  @Override
  public void close() {
    if (thread.isShutdown()) {
      return;
    }
    thread.execute(this::closeFile);
    thread.shutdown();
    // The next term opens the same file, so a store that has gone silent must not hold this up.
    Optional.ofNullable(feed).ifPresent(Feed::abort);
    try {
      thread.awaitTermination(1, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

package io.sluice.store;

import static java.util.Objects.requireNonNull;

import io.sluice.model.Leader;
import io.sluice.model.Refusal;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One instance's way to a store on PostgreSQL, which it shares with others. A lock decides who
 * leads, and the store's epoch makes sure that only the latest leader commits. Confined to one
 * thread, but for {@link #feed}; every method blocks, and fails with a {@link StoreException}.
 */
public final class Election implements AutoCloseable {
  private final StoreSettings settings;
  private final PostgresServer server;
  private final DataFolder folder;
  private @Nullable LeaderLock waiting;
  private @Nullable LeaderLock won;

  /**
   * Connects to nothing yet.
   *
   * @throws Refusal if the data folder is unusable or in use
   */
  public Election(StoreSettings settings, PostgresSettings postgres) {
    this.settings = settings;
    server = new PostgresServer(postgres);
    folder = DataFolder.lock(settings.data());
    if (Files.exists(folder.sqliteFile())) {
      folder.close();
      throw new Refusal(
          Refusal.Kind.FAILED_PRECONDITION,
          ("The data folder holds the SQLite store %s, whose jobs and reservations the store %s"
                  + " does not have. To go on without them, move that file away or choose another"
                  + " folder with --data.")
              .formatted(folder.sqliteFile(), postgres));
    }
  }

  /**
   * Opens the store unless another instance leads. Closing the store gives up the lead.
   *
   * @throws Refusal if a newer version has written the store
   */
  public Optional<Store> tryToLead() {
    if (!ask(LeaderLock::tryToTake)) {
      return Optional.empty();
    }
    LeaderLock lock = requireNonNull(waiting);
    waiting = null;
    won = lock;
    return Optional.of(JdbcStore.open(new PostgresDatabase(server, lock), settings));
  }

  /** Tells the standbys where to find this instance, which has won. */
  public void announce(Leader self) {
    requireNonNull(won).announce(self);
  }

  /** The instance that took the lead last. It may have lost it a moment ago. */
  public Optional<Leader> leader() {
    return ask(LeaderLock::announced);
  }

  /** Opens a feed, which the caller closes. A standby may follow the store too. */
  public Feed feed() {
    try {
      return new Feed(server.connect());
    } catch (SQLException e) {
      throw new StoreException("connecting", e);
    }
  }

  /** The address from which this machine reaches the store, as the other instances' likely do. */
  public InetAddress localAddress() {
    try {
      return server.localAddress();
    } catch (IOException e) {
      throw new StoreException("looking for a route to it", e);
    }
  }

  private <T> T ask(Function<LeaderLock, T> question) {
    try {
      if (waiting == null) {
        waiting = new LeaderLock(server);
      }
      return question.apply(waiting);
    } catch (SQLException e) {
      throw new StoreException("connecting", e);
    } catch (StoreException e) {
      stopWaiting();
      throw e;
    }
  }

  private void stopWaiting() {
    if (waiting != null) {
      waiting.close();
      waiting = null;
    }
  }

  @Override
  public void close() {
    stopWaiting();
    folder.close();
  }
}

package io.sluice.watch;

import io.sluice.service.SteadyClock;
import io.sluice.service.TimeSource;
import io.sluice.stats.Snapshot;
import io.sluice.threads.Daemons;
import io.sluice.watch.google.Credentials;
import io.sluice.watch.google.HttpTransport;
import io.sluice.watch.google.LibraryCredentials;
import io.sluice.watch.google.TokenFile;
import io.sluice.watch.google.Transport;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The running watch. Safe to call from any thread; no method calls Google. */
public final class Watch implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Watch.class.getName());
  private static final long STEP_MS = 20;

  private final ScheduledExecutorService thread =
      new ScheduledThreadPoolExecutor(1, Daemons.named("sluice-watch"));
  private final ExecutorService workers =
      Executors.newFixedThreadPool(2, Daemons.named("sluice-watch-http"));
  private final CompletableFuture<Void> broken = new CompletableFuture<>();
  private final Watcher watcher;
  private volatile boolean ready;
  private final SteadyClock clock = new SteadyClock(TimeSource.SYSTEM);

  private Watch(
      WatchSettings settings, WatchSettings.Given given, Credentials credentials, String version) {
    Transport transport =
        new HttpTransport(
            settings.endpoint(),
            credentials,
            version,
            workers,
            work -> thread.execute(guarded(work)));
    watcher =
        new Watcher(
            settings,
            given,
            transport,
            clock::now,
            message -> LOG.log(System.Logger.Level.WARNING, message));
  }

  /**
   * Begins to poll.
   *
   * @throws Refusal if there are no credentials
   */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure completes `broken`.
  public static Watch start(WatchSettings settings, WatchSettings.Given given, String version) {
    Path tokenFile = settings.tokenFile();
    Credentials credentials =
        tokenFile == null ? LibraryCredentials.find() : TokenFile.open(tokenFile);
    Watch watch = new Watch(settings, given, credentials, version);
    watch.thread.scheduleWithFixedDelay(
        watch.guarded(watch::step), 0, STEP_MS, TimeUnit.MILLISECONDS);
    return watch;
  }

  public CompletableFuture<Snapshot> snapshot() {
    return CompletableFuture.supplyAsync(watcher::snapshot, thread);
  }

  public CompletableFuture<List<WatchedPool>> pools() {
    return CompletableFuture.supplyAsync(watcher::pools, thread);
  }

  /** Whether every project found at the start has been polled once, with or without success. */
  public boolean isReady() {
    return ready;
  }

  /** Fails if a fault of ours has left the counts in doubt. It never succeeds. */
  public CompletableFuture<Void> broken() {
    return broken;
  }

  @Override
  public void close() {
    thread.shutdownNow();
    workers.shutdownNow();
  }

  private void step() {
    watcher.advance();
    ready = watcher.isReady();
  }

  private Runnable guarded(Runnable work) {
    return () -> {
      try {
        work.run();
      } catch (RuntimeException | Error e) {
        broken.completeExceptionally(e);
      }
    };
  }
}

package io.sluice.service;

import io.sluice.store.Store;
import io.sluice.store.StoreException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Reads the store on a thread of its own. */
final class HistoryReader {
  private static final System.Logger LOG = System.getLogger(HistoryReader.class.getName());

  private final Store store;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(work -> new Thread(work, "sluice-history"));

  HistoryReader(Store store) {
    this.store = store;
  }

  /** A failed read fails only its own request: nothing has changed, so the service can go on. */
  <T> CompletableFuture<T> read(Function<Store, T> question) {
    try {
      return CompletableFuture.supplyAsync(() -> answer(question), thread);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(Refusals.stopping());
    }
  }

  private <T> T answer(Function<Store, T> question) {
    try {
      return question.apply(store);
    } catch (StoreException e) {
      LOG.log(System.Logger.Level.WARNING, e.getMessage());
      throw Refusals.historyUnreadable();
    }
  }

  void finish() throws InterruptedException {
    thread.shutdown();
    thread.awaitTermination(1, TimeUnit.MINUTES);
  }
}

package io.sluice.service;

import io.sluice.model.JobKey;
import io.sluice.model.JobStatus;
import io.sluice.store.Store;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Asks the store for finished jobs on a thread of its own, many to a transaction. */
final class HistoryReader {
  private static final System.Logger LOG = System.getLogger(HistoryReader.class.getName());

  private final Store store;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(work -> new Thread(work, "sluice-history"));

  HistoryReader(Store store) {
    this.store = store;
  }

  CompletableFuture<Map<JobKey, JobStatus>> find(List<JobKey> keys) {
    return CompletableFuture.supplyAsync(() -> store.findFinished(keys), thread)
        .whenComplete(
            (found, error) -> {
              if (error != null) {
                LOG.log(System.Logger.Level.WARNING, error.getMessage());
              }
            });
  }

  void finish() throws InterruptedException {
    thread.shutdown();
    thread.awaitTermination(1, TimeUnit.MINUTES);
  }
}

package io.sluice.service;

import io.sluice.store.Store;
import io.sluice.store.StoreException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Reads the store on a thread of its own, at which projects take turns. */
final class HistoryReader {
  private static final System.Logger LOG = System.getLogger(HistoryReader.class.getName());

  private static final int MOST_WAITING = 100_000;

  private final Store store;
  private final Workers thread = new Workers("history", 1, MOST_WAITING);

  HistoryReader(Store store) {
    this.store = store;
  }

  /** A failed read fails only its own request: nothing has changed, so the service can go on. */
  <T> CompletableFuture<T> read(Object owner, Function<Store, T> question) {
    return thread.run(owner, () -> answer(question));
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
    thread.close();
    thread.awaitEnd();
  }
}

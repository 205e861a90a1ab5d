package io.sluice.store;

import io.sluice.model.Refusal;

/** The database failed. If that was during a commit, its outcome is unknown. */
public final class StoreException extends RuntimeException {
  public StoreException(String doing, Exception cause) {
    super("The store failed while %s: %s".formatted(doing, cause.getMessage()), cause);
  }

  /** How to put it when the service cannot start. */
  public Refusal refusingToOpen(String store) {
    return new Refusal(
        Refusal.Kind.FAILED_PRECONDITION,
        "Cannot open the store %s. %s".formatted(store, getMessage()));
  }
}

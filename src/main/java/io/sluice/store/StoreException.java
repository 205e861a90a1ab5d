package io.sluice.store;

/** The database failed. If that was during a commit, its outcome is unknown. */
public final class StoreException extends RuntimeException {
  public StoreException(String doing, Exception cause) {
    super("The store failed while %s: %s".formatted(doing, cause.getMessage()), cause);
  }
}

package io.sluice.backend.jdbc;

import io.sluice.backend.Cancellation;
import io.sluice.backend.QueryFailure;
import io.sluice.backend.Results;
import io.sluice.backend.jdbc.Dialect.Transaction;
import io.sluice.backend.jdbc.Dialect.Trouble;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One try at a call. Whatever goes wrong, it says truly whether a write may have taken effect. */
final class Attempt {
  /** How far a write has come. A query that only reads never leaves the first stage. */
  private enum Stage {
    UNDOABLE,
    /** The database has been told to commit, and has not answered. */
    COMMITTING,
    /** It ran outside a transaction of ours, and its rows are being stored. */
    EXECUTED
  }

  private final Database database;
  private final Dialect dialect;
  private final Call call;
  private final Transaction transaction;
  private final Cancellation cancellation;
  private final AtomicReference<@Nullable Long> cutOffAt = new AtomicReference<>();
  private Stage stage = Stage.UNDOABLE;

  Attempt(Database database, Call call, Cancellation cancellation) {
    this.database = database;
    this.dialect = database.dialect();
    this.call = call;
    this.transaction = dialect.transactionFor(call.outline());
    this.cancellation = cancellation;
  }

  /**
   * Runs it, stores its rows and returns how many it affected.
   *
   * @throws QueryFailure if it did not succeed
   */
  long run(Results results, @Nullable UUID resultId) {
    try (ResultCopier copier =
        new ResultCopier(results, resultId, dialect, this::stopIfCancelled)) {
      database.line().inTurn(cancellation, () -> runOnConnection(copier));
      // With nothing to roll back, it need not hold a connection while the disk flushes.
      if (transaction == Transaction.READ_ONLY) {
        copier.commit();
      }
      return copier.affectedRows();
    }
  }

  private void runOnConnection(ResultCopier copier) {
    Connection connection = database.connect(call, transaction, cancellation);
    boolean orderly = false;
    try {
      Statement statement = call.open(connection);
      try {
        cancellation.during(
            () -> stop(connection, statement), () -> execute(connection, statement, copier));
      } finally {
        Connections.drop(statement);
      }
      orderly = true;
    } catch (SQLException e) {
      orderly = true;
      throw failureOf(e);
    } catch (QueryFailure failure) {
      throw stage == Stage.EXECUTED ? resultLost(failure.error().message()) : failure;
    } catch (OutOfMemoryError e) {
      if (stage == Stage.UNDOABLE) {
        throw e;
      }
      throw resultLost("It does not fit in the service's Java heap.");
    } catch (RuntimeException fromDriver) {
      // Not logged, as it may quote the URL.
      String cause = "The backend's driver failed: " + database.secrets().messageOf(fromDriver);
      throw stage == Stage.UNDOABLE ? QueryFailure.invalidQuery(cause) : outcomeUnknown(cause);
    } finally {
      // A cancellation may still be on its way, and must find no other job there.
      if (orderly && !cancellation.isCancelled()) {
        database.connections().release(connection, call.outline());
      } else {
        Connections.drop(connection);
      }
    }
  }

  private void execute(Connection connection, Statement statement, ResultCopier copier)
      throws SQLException {
    if (call.outline().canStream()) {
      statement.setFetchSize(ResultCopier.FIRST_FETCH);
    }
    boolean commitsByItself = transaction == Transaction.NONE && !call.outline().onlyReads();
    if (commitsByItself) {
      stage = Stage.COMMITTING;
    }
    boolean firstIsRows = dialect.execute(call, statement);
    if (commitsByItself) {
      requireCommitted(connection);
      stage = Stage.EXECUTED;
    }
    copier.copy(statement, firstIsRows);
    // Some drivers end a cancelled result as if it were complete.
    stopIfCancelled();
    if (transaction != Transaction.READ_ONLY) {
      copier.commit();
    }
    if (transaction == Transaction.READ_WRITE) {
      stage = Stage.COMMITTING;
    }
    if (transaction != Transaction.NONE) {
      connection.commit();
    }
  }

  private void requireCommitted(Connection connection) throws SQLException {
    if (cancellationIsUnconfirmed()) {
      throw outcomeUnknown("It was cancelled, and the backend does not say if that was in time.");
    }
    if (dialect.isInTransaction(connection)) {
      throw QueryFailure.invalidQuery(
          "The query left a transaction open, which has been rolled back. End it with COMMIT in"
              + " the same job.");
    }
  }

  private void stopIfCancelled() {
    if (stage == Stage.UNDOABLE) {
      cancellation.check();
    }
  }

  private boolean cancellationIsUnconfirmed() {
    return cancellation.isCancelled() && !dialect.confirmsCancellation();
  }

  /** A database that does not answer, or ignores it, must not hold the job's place for ever. */
  private void stop(Connection connection, Statement statement) {
    long now = System.nanoTime();
    long later = now + database.patience().toCancel().toNanos();
    try {
      if (now - Objects.requireNonNullElse(cutOffAt.compareAndExchange(null, later), later) > 0) {
        Connections.cut(connection);
      } else {
        dialect.cancel(connection, statement);
      }
    } catch (SQLException | RuntimeException missed) {
      // It is repeated until the statement ends.
    }
  }

  private QueryFailure failureOf(SQLException error) {
    QueryFailure plain = database.failureOf(error, transaction);
    if (stage == Stage.EXECUTED) {
      return resultLost(database.secrets().messageOf(error));
    }
    Trouble trouble = dialect.troubleOf(error);
    boolean unanswered =
        trouble == Trouble.CONNECTION
            || trouble == Trouble.ROWS_TOO_LARGE
            || cancellationIsUnconfirmed();
    return stage == Stage.COMMITTING && unanswered
        ? outcomeUnknown(database.secrets().messageOf(error))
        : plain;
  }

  private static QueryFailure outcomeUnknown(String cause) {
    return QueryFailure.aborted("The statement was cut off, so its outcome is unknown. " + cause);
  }

  private static QueryFailure resultLost(String cause) {
    return QueryFailure.aborted(
        "The statement has run and may have taken effect, but its result is lost. " + cause);
  }
}

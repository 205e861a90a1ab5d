package io.sluice.backend;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.concurrent.locks.Lock;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;

/**
 * Two things that DuckDB's driver can do but does not offer. With streaming on, its {@code
 * ResultSet} reports most failures as "Invalid result set", its chunk reader ends early without a
 * word, and {@code Statement.cancel} does nothing once the first rows are out.
 */
final class DuckDriver {
  private static final Method CHECK_ERROR;
  private static final Method INTERRUPT;
  private static final Field CONNECTION_LOCK;

  static {
    try {
      CHECK_ERROR = DuckDBChunkedResult.class.getDeclaredMethod("checkError");
      INTERRUPT = DuckDBConnection.class.getDeclaredMethod("interrupt");
      CONNECTION_LOCK = DuckDBConnection.class.getDeclaredField("connRefLock");
      AccessibleObject.setAccessible(
          new AccessibleObject[] {CHECK_ERROR, INTERRUPT, CONNECTION_LOCK}, true);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This version of DuckDB's driver is not supported", e);
    }
  }

  private DuckDriver() {}

  /** Throws the error that ended the stream, if one did. */
  static void checkComplete(DuckDBChunkedResult result) throws SQLException {
    try {
      CHECK_ERROR.invoke(result);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof SQLException failure) {
        throw failure;
      }
      throw new IllegalStateException(e);
    }
  }

  /** Stops what the connection is running, from any thread. It may miss: repeat it. */
  static void interrupt(DuckDBConnection connection) {
    try {
      Lock lock = (Lock) CONNECTION_LOCK.get(connection);
      if (lock.tryLock()) {
        try {
          if (!connection.isClosed()) {
            INTERRUPT.invoke(connection);
          }
        } finally {
          lock.unlock();
        }
      }
    } catch (InvocationTargetException closedMeanwhile) {
      // Then nothing runs on it.
    } catch (IllegalAccessException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}

package io.sluice.backend.jdbc;

import io.sluice.backend.ResultWriter;
import io.sluice.backend.Results;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Streams the results of one statement or script to disk. The last set of rows is the job's. */
final class ResultCopier implements AutoCloseable {
  /** Few, since nothing is known yet of their size. */
  static final int FIRST_FETCH = 32;

  private static final int LARGEST_FETCH = 10_000;
  private static final long BYTES_PER_FETCH = 2_000_000;

  private final Results results;
  private final @Nullable UUID resultId;
  private final Dialect dialect;
  private final Runnable beforeEachRow;
  private @Nullable ResultWriter writer;
  private long affectedRows;

  /**
   * @param resultId null for a statement that has no result
   */
  ResultCopier(Results results, @Nullable UUID resultId, Dialect dialect, Runnable beforeEachRow) {
    this.results = results;
    this.resultId = resultId;
    this.dialect = dialect;
    this.beforeEachRow = beforeEachRow;
  }

  /** Reads all that an executed statement gives. */
  void copy(Statement statement, boolean firstIsRows) throws SQLException {
    for (boolean isRows = firstIsRows; ; isRows = statement.getMoreResults()) {
      long count = isRows ? copy(statement.getResultSet()) : statement.getLargeUpdateCount();
      if (count < 0) {
        return;
      }
      affectedRows = count;
    }
  }

  private long copy(ResultSet rows) throws SQLException {
    if (resultId == null) {
      return skip(rows);
    }
    close();
    RowReader reader = new RowReader(rows.getMetaData(), dialect);
    ResultWriter out = results.write(resultId, reader.schema());
    writer = out;
    while (rows.next()) {
      beforeEachRow.run();
      out.add(reader.read(rows));
      if (out.rows() % FIRST_FETCH == 0) {
        long fitting = Math.max(1, BYTES_PER_FETCH / out.heaviestRow());
        // It only doubles, in case the first rows are no guide to the rest.
        rows.setFetchSize((int) Math.min(fitting, Math.min(out.rows(), LARGEST_FETCH)));
      }
    }
    return out.rows();
  }

  private static long skip(ResultSet rows) throws SQLException {
    long count = 0;
    while (rows.next()) {
      count++;
    }
    return count;
  }

  /** The count that DML gave, or else the number of rows that it returned. */
  long affectedRows() {
    return affectedRows;
  }

  /** Makes the result durable. It is empty if no rows came after all. */
  void commit() {
    if (resultId != null) {
      if (writer == null) {
        writer = results.write(resultId, List.of());
      }
      writer.commit();
      close();
    }
  }

  @Override
  public void close() {
    if (writer != null) {
      writer.close();
      writer = null;
    }
  }
}

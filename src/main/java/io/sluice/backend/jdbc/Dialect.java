package io.sluice.backend.jdbc;

import io.sluice.backend.BackendSettings;
import io.sluice.model.Column;
import io.sluice.model.QueryParameter;
import io.sluice.model.SqlType.Scalar;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What differs between databases. This class serves any driver, and trusts none: it counts on no
 * read-only transaction, so nothing runs twice, and on no reset, so each job has a new connection.
 */
sealed class Dialect permits PostgresDialect, TrinoDialect {
  /** What a statement runs in. */
  enum Transaction {
    READ_ONLY,
    /** It is committed only once its rows are stored. */
    READ_WRITE,
    /** The statement commits by itself. */
    NONE
  }

  /** What an error from the driver means. */
  enum Trouble {
    STATEMENT,
    /** The query passed a limit of its own. */
    OWN_LIMIT,
    ROWS_TOO_LARGE,
    /** Memory or connections, which queries share, ran out. */
    CROWD,
    CONNECTION
  }

  // Out of memory and too many connections in PostgreSQL and its kin, and the standard's own.
  private static final Set<String> CROWD_STATES = Set.of("53200", "53300", "HY001");

  static Dialect of(BackendSettings.Jdbc settings) {
    return switch (settings.scheme()) {
      case PostgresDialect.SCHEME -> new PostgresDialect();
      case "jdbc:trino:" -> new TrinoDialect();
      default -> new Dialect();
    };
  }

  Scanner.Quoting quoting() {
    return Scanner.Quoting.COMMON;
  }

  /** What the driver must be given so that the database sees these question marks. */
  String escapeMarks(String marks) {
    return marks;
  }

  /** Connection properties that the URL does not overrule. */
  Map<String, String> properties(String url) {
    return Map.of();
  }

  Transaction transactionFor(Outline outline) {
    return Transaction.NONE;
  }

  /** Readies a connection for a job. For one that is reused, this shows that it still lives. */
  void begin(Connection connection, Transaction transaction) throws SQLException {
    connection.setAutoCommit(transaction == Transaction.NONE);
  }

  /** Whether its first result is rows. */
  boolean execute(Call call, Statement statement) throws SQLException {
    return call.execute(statement);
  }

  /** Whether statements that ran in no transaction of ours have left one of their own open. */
  boolean isInTransaction(Connection connection) throws SQLException {
    return false;
  }

  /** Makes the connection as good as new after that text, or returns false. */
  boolean reset(Connection connection, Outline outline) throws SQLException {
    return false;
  }

  /** Called from another thread, and again until the statement ends. */
  void cancel(Connection connection, Statement statement) throws SQLException {
    statement.cancel();
  }

  /** Whether a cancelled statement's end, as the driver reports it, is what the database did. */
  boolean confirmsCancellation() {
    return true;
  }

  /** Checks a call without running it, as far as that is safe, and gives any columns it learns. */
  List<Column> describe(Connection connection, Call call) throws SQLException {
    // Some drivers run a statement in order to prepare it.
    return List.of();
  }

  Trouble troubleOf(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    if (CROWD_STATES.contains(state)) {
      return Trouble.CROWD;
    }
    boolean lost =
        state.startsWith("08")
            || error instanceof SQLRecoverableException
            || error instanceof SQLNonTransientConnectionException;
    return lost ? Trouble.CONNECTION : Trouble.STATEMENT;
  }

  /** What to add to the database's own message. */
  String advice(SQLException error, Transaction transaction) {
    return "";
  }

  /** Whether the database made this label up. */
  boolean isUnnamed(String label) {
    return false;
  }

  /**
   * @throws Refusal if the value is wrong, or the database has no such type
   */
  Call.Binding binding(QueryParameter parameter) {
    if (!(parameter.type() instanceof Scalar type)) {
      throw ParameterValues.unsupported(parameter);
    }
    int jdbcType =
        switch (type) {
          case BOOL -> Types.BOOLEAN;
          case INT64 -> Types.BIGINT;
          case FLOAT64 -> Types.DOUBLE;
          case NUMERIC, BIGNUMERIC -> Types.DECIMAL;
          case STRING -> Types.VARCHAR;
          case BYTES -> Types.VARBINARY;
          case DATE -> Types.DATE;
          case TIME -> Types.TIME;
          case DATETIME -> Types.TIMESTAMP;
          case TIMESTAMP -> Types.TIMESTAMP_WITH_TIMEZONE;
          case INTERVAL, JSON, GEOGRAPHY -> throw ParameterValues.unsupported(parameter);
        };
    Object value = ParameterValues.of(type, parameter.value());
    return value == null ? nullBinding(jdbcType) : binding(value, jdbcType);
  }

  Call.Binding nullBinding(int jdbcType) {
    return (statement, index) -> statement.setNull(index, jdbcType);
  }

  Call.Binding binding(Object value, int jdbcType) {
    return (statement, index) -> statement.setObject(index, value);
  }

  /**
   * @throws Decoder.Misfit if no value of the column's type could be read exactly
   */
  Decoder decoder(ResultSetMetaData columns, int column) throws SQLException {
    return switch (columns.getColumnType(column)) {
      case Types.BOOLEAN -> Decoder.of(Scalar.BOOL);
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> Decoder.of(Scalar.INT64);
      case Types.BIGINT -> Decoder.of(columns.isSigned(column) ? Scalar.INT64 : Scalar.NUMERIC);
      case Types.REAL, Types.FLOAT, Types.DOUBLE ->
          Decoder.of(Scalar.FLOAT64, ResultSet::getObject);
      case Types.NUMERIC, Types.DECIMAL ->
          Decoder.decimal(columns.getPrecision(column), columns.getScale(column));
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          Decoder.of(Scalar.BYTES);
      case Types.DATE -> Decoder.of(Scalar.DATE);
      case Types.TIME -> Decoder.of(Scalar.TIME);
      case Types.TIMESTAMP -> Decoder.of(Scalar.DATETIME);
      case Types.TIMESTAMP_WITH_TIMEZONE -> Decoder.of(Scalar.TIMESTAMP);
      default -> Decoder.of(Scalar.STRING);
    };
  }
}

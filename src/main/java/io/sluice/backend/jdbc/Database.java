package io.sluice.backend.jdbc;

import io.sluice.backend.BackendSettings;
import io.sluice.backend.Cancellation;
import io.sluice.backend.QueryFailure;
import io.sluice.model.Refusal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One database, with what it takes to reach it and to speak of its errors. */
record Database(
    Dialect dialect,
    ConnectionLine line,
    Connections connections,
    Secrets secrets,
    Patience patience) {
  /**
   * How long to wait for a database.
   *
   * @param toConnect while it is out of reach
   * @param toCancel before a cancelled query's connection is cut
   */
  record Patience(Duration toConnect, Duration toCancel) {
    static final Patience USUAL = new Patience(Duration.ofSeconds(5), Duration.ofSeconds(30));
  }

  /**
   * Does not connect.
   *
   * @throws Refusal if there is no driver for it
   */
  static Database of(BackendSettings.Jdbc settings, Patience patience) {
    Dialect dialect = Dialect.of(settings);
    Connections connections = new Connections(settings, dialect, patience.toConnect());
    return new Database(
        dialect,
        new ConnectionLine(settings.connections()),
        connections,
        new Secrets(settings),
        patience);
  }

  /** A connection that is ready for the call. Nothing has run if this fails. */
  Connection connect(Call call, Dialect.Transaction transaction, Cancellation cancellation) {
    Connection connection = null;
    try {
      connection = connections.take(transaction, cancellation);
      useSchema(connection, call.schema());
      return connection;
    } catch (SQLException | RuntimeException e) {
      if (connection != null) {
        Connections.drop(connection);
      }
      if (e instanceof QueryFailure failure) {
        throw failure;
      }
      throw e instanceof SQLException error && dialect.troubleOf(error) == Dialect.Trouble.CROWD
          ? QueryFailure.turnedAway(secrets.messageOf(e))
          : QueryFailure.unavailable("Cannot connect to the backend: " + secrets.messageOf(e));
    }
  }

  private static void useSchema(Connection connection, @Nullable String schema)
      throws SQLException {
    if (schema != null) {
      connection.setSchema(schema);
      // A driver that knows no schemas passes over the request.
      if (!schema.equals(connection.getSchema())) {
        throw QueryFailure.of(
            Refusal.notFound(
                "The default dataset %s, as a schema of the backend."
                    .formatted(Refusal.quote(schema))));
      }
    }
  }

  /** The failure of a statement that is known to have committed nothing further. */
  QueryFailure failureOf(SQLException error, Dialect.Transaction transaction) {
    String message = secrets.messageOf(error);
    return switch (dialect.troubleOf(error)) {
      case STATEMENT -> QueryFailure.invalidQuery(message + dialect.advice(error, transaction));
      case OWN_LIMIT -> QueryFailure.resourcesExceeded(message);
      case CROWD -> QueryFailure.crowdedOut(message);
      case ROWS_TOO_LARGE ->
          QueryFailure.responseTooLarge(
              "the rows that came at once take more than a tenth of the service's heap.");
      case CONNECTION ->
          QueryFailure.unavailable(
              "The connection to the backend failed, and the query has changed nothing: "
                  + message);
    };
  }
}

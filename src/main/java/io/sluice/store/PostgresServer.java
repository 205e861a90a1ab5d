package io.sluice.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.postgresql.Driver;
import org.postgresql.PGProperty;

/** Makes connections on which the store's promises hold, whatever the server's defaults are. */
record PostgresServer(PostgresSettings settings) {
  private static final int OLDEST_VERSION = 14;
  private static final int CONNECT_SECONDS = 5;
  private static final int ANSWER_SECONDS = 30;

  // live_jobs swings between empty and huge, so a scan planned at one moment is ruinous the next.
  // Nor may a listing sort a project that the statistics have yet to hear of.
  // Without scans a plan looks dear enough to compile, hence no JIT.
  // A cancelled statement ends a term, so the server gives up no sooner than the driver does.
  // Its keep-alives stop a firewall from dropping an idle session, and end those of a dead machine.
  private static final String SESSION =
      """
      SET enable_seqscan = off;
      SET enable_sort = off;
      SET jit = off;
      SET default_transaction_isolation = 'read committed';
      SET lock_timeout = 0;
      SET statement_timeout = %s;
      SET tcp_keepalives_idle = 60;
      SET idle_session_timeout = 0;
      SET idle_in_transaction_session_timeout = '5min';
      SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off'\
      """;

  Connection connect() throws SQLException {
    Connection connection = requireNonNull(new Driver().connect(settings.url(), properties()));
    try (Statement statement = connection.createStatement()) {
      requireSuitable(statement);
      statement.execute(SESSION.formatted(connection.getNetworkTimeout()));
      connection.setAutoCommit(false);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Defaults, each of which an option in the URL beats. */
  private Properties properties() {
    Properties properties = new Properties();
    PGProperty.USER.set(properties, settings.user());
    PGProperty.PASSWORD.set(properties, settings.password());
    PGProperty.APPLICATION_NAME.set(properties, "sluice-store");
    PGProperty.TARGET_SERVER_TYPE.set(properties, "primary");
    PGProperty.CONNECT_TIMEOUT.set(properties, CONNECT_SECONDS);
    PGProperty.SOCKET_TIMEOUT.set(properties, ANSWER_SECONDS);
    PGProperty.TCP_KEEP_ALIVE.set(properties, true);
    // Otherwise a failed commit would put its jobs' query text into our log.
    PGProperty.LOG_SERVER_ERROR_DETAIL.set(properties, false);
    return properties;
  }

  private static void requireSuitable(Statement statement) throws SQLException {
    int version = statement.getConnection().getMetaData().getDatabaseMajorVersion();
    if (version < OLDEST_VERSION) {
      throw new SQLException(
          "it needs PostgreSQL %s or later, and this is %s.".formatted(OLDEST_VERSION, version));
    }
    try (ResultSet row =
        statement.executeQuery("SELECT current_setting('server_encoding'), current_schema()")) {
      row.next();
      if (!row.getString(1).equals("UTF8")) {
        throw new SQLException(
            "the database's encoding is %s, and must be UTF8.".formatted(row.getString(1)));
      }
      if (row.getString(2) == null) {
        throw new SQLException(
            "the user's search path, or the URL's currentSchema, names no schema that it may use.");
      }
    }
  }

  /** This machine's address on its route to the server. Nothing is sent. */
  InetAddress localAddress() throws IOException {
    Properties parsed = requireNonNull(Driver.parseURL(settings.url(), null));
    String host = requireNonNull(PGProperty.PG_HOST.getOrDefault(parsed)).split(",", 2)[0];
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.connect(new InetSocketAddress(host, 5432));
      return socket.getLocalAddress();
    }
  }
}

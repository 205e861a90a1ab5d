package io.sluice.store;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

/** What differs between the databases that can hold the store. Closing it gives up ownership. */
interface Database extends AutoCloseable {
  /** A connection with durable commits and no auto-commit. */
  Connection connect() throws SQLException;

  /** The 64-bit integer type that makes the cheapest primary key. */
  String rowKeyType();

  /** The bytes that hold data, not counting freed space that will be used again. */
  long usedBytes(Session session) throws SQLException;

  /** Deletes the finished jobs that meet the condition, after {@link #usedBytes}; says how many. */
  int deleteFinished(Session session, String condition, Object... values) throws SQLException;

  /** How much more it can take. */
  long freeBytes(Session session) throws SQLException, IOException;

  /** Names the database in a message. */
  String describe();

  @Override
  void close();
}

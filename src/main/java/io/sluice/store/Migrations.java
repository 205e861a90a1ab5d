package io.sluice.store;

import io.sluice.model.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;

/** Brings a store to this version's format. Each numbered script runs once, and is never edited. */
final class Migrations {
  static final int FORMAT = 2;

  private Migrations() {}

  /** Call within a transaction, so that a crash leaves the store as it was. */
  static void apply(Session session, Database database) throws SQLException, IOException {
    session.executeOnce("CREATE TABLE IF NOT EXISTS formats (format INTEGER NOT NULL)");
    long stored = session.number("SELECT max(format) FROM formats");
    if (stored > FORMAT) {
      throw new Refusal(
          Refusal.Kind.FAILED_PRECONDITION,
          ("The store %s was written by a newer version of Sluice (format %s; this version reads up"
                  + " to %s). Run that version, or a later one.")
              .formatted(database.describe(), stored, FORMAT));
    }
    for (long format = stored + 1; format <= FORMAT; format++) {
      String script = script(format).replace("${ROW_KEY}", database.rowKeyType());
      for (String statement : script.strip().split(";\n", -1)) {
        session.executeOnce(statement);
      }
      session.update("INSERT INTO formats VALUES (?)", format);
    }
  }

  private static String script(long format) throws IOException {
    try (InputStream script =
        Migrations.class.getResourceAsStream("migrations/" + format + ".sql")) {
      return new String(script.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}

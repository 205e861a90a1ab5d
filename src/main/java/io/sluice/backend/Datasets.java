package io.sluice.backend;

import io.sluice.model.Column;
import io.sluice.model.Refusal;
import io.sluice.sql.DuckDb;
import io.sluice.sql.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** The tables in a folder of Parquet files. Each look-up reads the file as it is at that moment. */
final class Datasets implements Table.Resolver {
  // No dot, separator or wildcard, so a name cannot lead out of its folder or match several files.
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N}\\p{Pc}\\p{Pd} ]+");

  private final Path folder;
  private final DuckInstance duckDb;

  /**
   * @param folder from {@link #locate}
   */
  Datasets(Path folder, DuckInstance duckDb) {
    this.folder = folder;
    this.duckDb = duckDb;
  }

  /** The folder's real path. */
  static Path locate(Path folder) {
    try {
      if (Files.isDirectory(folder)) {
        return folder.toRealPath();
      }
    } catch (IOException e) {
      throw Refusal.invalid("Cannot read the datasets folder %s: %s.".formatted(folder, e));
    }
    throw Refusal.invalid(
        "The datasets folder %s does not exist, or is not a folder."
            .formatted(folder.toAbsolutePath().normalize()));
  }

  /** Every project sees the same datasets, so a project in the path is passed over. */
  @Override
  public Optional<Table> find(List<String> path) {
    if (path.size() != 2 && path.size() != 3) {
      return Optional.empty();
    }
    List<String> names = path.subList(path.size() - 2, path.size());
    return fileOf(names).map(file -> tableIn(file, String.join(".", names)));
  }

  private Optional<Path> fileOf(List<String> names) {
    try {
      return names.stream().allMatch(NAME.asMatchPredicate())
          ? Optional.of(folder.resolve(names.get(0)).resolve(names.get(1) + ".parquet"))
              .filter(Files::isRegularFile)
          : Optional.empty();
    } catch (InvalidPathException notAFileNameHere) {
      return Optional.empty();
    }
  }

  private Table tableIn(Path file, String table) {
    // Otherwise a folder above that is named like key=value would add a column.
    String scan =
        "read_parquet(%s, hive_partitioning = false)".formatted(DuckDb.string(file.toString()));
    List<Column> columns = new ArrayList<>();
    StringJoiner relation = new StringJoiner(", ", "(SELECT ", " FROM " + scan + ")");
    // Only prepared, never run: that reads the file's footer and no more.
    try (Connection connection = duckDb.connect();
        PreparedStatement select = connection.prepareStatement("SELECT * FROM " + scan)) {
      ResultSetMetaData found = select.getMetaData();
      for (int i = 1; i <= found.getColumnCount(); i++) {
        ParquetColumn column =
            ParquetColumn.of(table, found.getColumnName(i), found.getColumnTypeName(i));
        columns.add(column.column());
        relation.add(column.sql() + " AS " + DuckDb.name(column.column().name()));
      }
    } catch (SQLException e) {
      String cause =
          String.valueOf(e.getMessage()).startsWith("Permission Error")
              ? "its file is a link that leads out of the datasets folder."
              : duckDb.withoutPaths(DuckDb.explain(e));
      throw new Refusal(
          Refusal.Kind.INVALID_QUERY, "Cannot read table %s: %s".formatted(table, cause));
    }
    return new Table(relation.toString(), columns);
  }
}

package io.sluice.views;

import static java.util.Objects.requireNonNull;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.sql.DuckDb;
import io.sluice.sql.Translator;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A view's columns and the SQL behind them, read from this package's resources. {@code jobs.view}
 * explains the notation.
 */
final class ViewDefinition {
  private record Formula(Column column, String sql, Set<String> absentFrom) {}

  private static final Pattern COLUMN =
      Pattern.compile("(\\w+) ([^=]+?)(?: = (.+?))?(?: EXCEPT BY ([A-Z ]+))?");
  private static final Pattern INCLUDE = Pattern.compile("@(\\w+)");
  private static final Pattern HOLE = Pattern.compile("\\$(\\w+)");
  private static final Map<View.Kind, ViewDefinition> ALL = new ConcurrentHashMap<>();

  private final List<Formula> formulas = new ArrayList<>();
  private final String from;

  private ViewDefinition(View.Kind kind) {
    String[] halves = read(kind.name().toLowerCase(Locale.ROOT) + ".view").split("(?m)^FROM ", 2);
    from = halves[1];
    for (String line : halves[0].replaceAll("\\R +", " ").strip().split("\\R+", -1)) {
      Matcher parts = COLUMN.matcher(line);
      if (!parts.matches()) {
        throw new IllegalStateException("Malformed column of " + kind + ": " + line);
      }
      SqlType type = Translator.type(parts.group(2));
      String unknown = type instanceof SqlType.Array ? "[]" : "NULL";
      formulas.add(
          new Formula(
              new Column(parts.group(1), type),
              Objects.requireNonNullElse(parts.group(3), unknown),
              parts.group(4) == null ? Set.of() : Set.of(parts.group(4).split(" "))));
    }
  }

  static ViewDefinition of(View.Kind kind) {
    return ALL.computeIfAbsent(kind, ViewDefinition::new);
  }

  List<Column> columns(View.Reach reach) {
    return formulas(reach).map(Formula::column).toList();
  }

  /**
   * @param more further columns of its FROM to pass on, each followed by a comma
   * @param holes gives the SQL for each {@code $name}
   */
  String relation(View.Reach reach, String more, UnaryOperator<String> holes) {
    String list =
        formulas(reach)
            .map(formula -> formula.sql + " AS " + DuckDb.name(formula.column.name()))
            .collect(Collectors.joining(", "));
    return HOLE.matcher("(SELECT " + more + list + " FROM " + from + ")")
        .replaceAll(hole -> Matcher.quoteReplacement(holes.apply(hole.group(1))));
  }

  private Stream<Formula> formulas(View.Reach reach) {
    return formulas.stream().filter(formula -> !formula.absentFrom.contains(reach.name()));
  }

  /** A resource without its comments, and with the parts that it includes. */
  static String read(String name) {
    try (InputStream in = requireNonNull(ViewDefinition.class.getResourceAsStream(name), name)) {
      String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      return INCLUDE
          .matcher(text.replaceAll("(?m)^ *--.*\\R", ""))
          .replaceAll(part -> Matcher.quoteReplacement(read(part.group(1) + ".part").strip()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

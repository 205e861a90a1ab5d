package io.sluice.sql.terms;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * DuckDB text with holes: {@code $1} or {@code $name} for a value, and {@code @helper(a, b)} for
 * another template.
 *
 * <p>A template may repeat an argument. Unless the argument is short and steady, it is then
 * computed once and passed to a lambda, so that nested calls never grow exponentially.
 */
public final class Template {
  private sealed interface Part {}

  private record Text(String text) implements Part {}

  private record Hole(String name) implements Part {}

  private record Helper(String name, List<Template> arguments) implements Part {}

  private static final int LONGEST_REPEATED = 120;
  private static final Pattern PIECE =
      Pattern.compile("'[^']*'|\\$(\\w+)|@(\\w+)\\(|.", Pattern.DOTALL);
  private static final Pattern UNSTEADY = Pattern.compile("SELECT|random\\(|uuid\\(|sleep_ms\\(");
  private static final Pattern ATOM =
      Pattern.compile("(?:[\\w.\\x00]++|'[^']*+')(?:::[\\w(,)]++)?");

  private final String name;
  private final List<Part> parts = new ArrayList<>();
  private final Map<String, Integer> uses = new HashMap<>();
  private final boolean hasLambda;

  /**
   * @param name prefixes this template's lambda parameters, which a helper's must not hide
   */
  Template(String name, String text) {
    this(name, PIECE.matcher(text), text.contains("lambda"));
  }

  /** Reads up to the end of the text or of one of a helper's arguments. */
  private Template(String name, Matcher piece, boolean hasLambda) {
    this.name = name;
    this.hasLambda = hasLambda;
    StringBuilder text = new StringBuilder();
    int depth = 0;
    while (piece.find() && (depth > 0 || !",)".contains(piece.group()))) {
      if (piece.group(1) == null && piece.group(2) == null) {
        depth += "([{".contains(piece.group()) ? 1 : ")]}".contains(piece.group()) ? -1 : 0;
        text.append(piece.group());
        continue;
      }
      parts.add(new Text(text.toString()));
      text.setLength(0);
      parts.add(piece.group(1) != null ? hole(piece.group(1)) : helper(piece));
    }
    parts.add(new Text(text.toString()));
  }

  private Part hole(String hole) {
    uses.merge(hole, 1, Integer::sum);
    return new Hole(hole);
  }

  private Part helper(Matcher piece) {
    String helper = piece.group(2);
    List<Template> arguments = new ArrayList<>();
    do {
      Template argument = new Template(name, piece, false);
      argument.uses.forEach((hole, count) -> uses.merge(hole, count, Integer::sum));
      arguments.add(argument);
    } while (piece.group().equals(","));
    return new Helper(helper, arguments);
  }

  /** A call of one of the function table's helpers. */
  public static String apply(String helper, String... arguments) {
    return FunctionTable.helper(helper).fill(List.of(arguments), Map.of());
  }

  static String bind(Map<String, String> bindings, String body) {
    if (bindings.isEmpty()) {
      return body;
    }
    String names = String.join(", ", bindings.keySet());
    return "invoke(lambda "
        + names
        + ": "
        + body
        + ", "
        + String.join(", ", bindings.values())
        + ")";
  }

  public static boolean isRepeatable(String sql) {
    return sql.length() <= LONGEST_REPEATED && !UNSTEADY.matcher(sql).find();
  }

  boolean has(String hole) {
    return uses.containsKey(hole);
  }

  String fill(List<String> arguments, Map<String, String> named) {
    Map<String, String> values = new HashMap<>(named);
    boolean bind = hasLambda;
    for (int i = 0; i < arguments.size(); i++) {
      String hole = Integer.toString(i + 1);
      values.put(hole, arguments.get(i));
      bind |= uses.getOrDefault(hole, 0) > 1 && !isRepeatable(arguments.get(i));
    }
    Map<String, String> bindings = new LinkedHashMap<>();
    // An aggregate cannot stand in a lambda.
    for (int i = 1; bind && !named.containsKey("over") && i <= arguments.size(); i++) {
      if (!ATOM.matcher(arguments.get(i - 1)).matches()) {
        bindings.put(name + i, arguments.get(i - 1));
        values.put(Integer.toString(i), name + i);
      }
    }
    return bind(bindings, substitute(values));
  }

  private String substitute(Map<String, String> values) {
    StringBuilder sql = new StringBuilder();
    for (Part part : parts) {
      switch (part) {
        case Text text -> sql.append(text.text);
        case Hole hole -> sql.append(requireNonNull(values.get(hole.name), hole.name));
        case Helper helper -> {
          List<String> arguments =
              helper.arguments.stream().map(a -> a.substitute(values).strip()).toList();
          sql.append(FunctionTable.helper(helper.name).fill(arguments, Map.of()));
        }
      }
    }
    return sql.toString();
  }
}

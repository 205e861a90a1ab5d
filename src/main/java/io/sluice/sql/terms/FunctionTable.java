package io.sluice.sql.terms;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Every function, operator and cast that a query may use, read from this package's resources.
 * {@code operators.txt} explains the notation.
 */
public final class FunctionTable {
  private static final List<String> FILES =
      List.of(
          "operators",
          "casts",
          "math",
          "strings",
          "time",
          "arrays",
          "aggregates",
          "encodings",
          "search");

  private static final Pattern HELPER = Pattern.compile("@(\\w+) = (.+)");
  private static final Pattern FUNCTION =
      Pattern.compile("([^(]+)\\(([^)]*)\\) (\\S+)(?: = (.+))?");

  private static final Map<String, Template> HELPERS = new HashMap<>();
  private static final Map<String, List<Signature>> FUNCTIONS = new HashMap<>();

  static {
    Map<String, List<Signature>> borrowed = new HashMap<>();
    FILES.stream()
        .flatMap(file -> read(file).lines())
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .forEach(line -> define(line, borrowed));
    borrowed.forEach(
        (name, more) -> FUNCTIONS.computeIfAbsent(name, n -> new ArrayList<>()).addAll(more));
  }

  private FunctionTable() {}

  /** In order of preference; empty if there is no such function. */
  public static List<Signature> signatures(String name) {
    return FUNCTIONS.getOrDefault(name, List.of());
  }

  static Template helper(String name) {
    return requireNonNull(HELPERS.get(name), name);
  }

  private static void define(String line, Map<String, List<Signature>> borrowed) {
    Matcher helper = HELPER.matcher(line);
    Matcher function = FUNCTION.matcher(line);
    if (helper.matches()) {
      HELPERS.put(helper.group(1), new Template(helper.group(1), helper.group(2)));
    } else if (function.matches()) {
      Template template = function.group(4) == null ? null : new Template("a", function.group(4));
      Signature signature = new Signature(function.group(2), function.group(3), template);
      Map<String, List<Signature>> owner = FUNCTIONS;
      for (String name : function.group(1).split(", ", -1)) {
        owner.computeIfAbsent(name, n -> new ArrayList<>()).add(signature);
        owner = borrowed;
      }
    } else {
      throw new IllegalStateException("Malformed function definition: " + line);
    }
  }

  private static String read(String file) {
    try (InputStream in = requireNonNull(FunctionTable.class.getResourceAsStream(file + ".txt"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).replaceAll("\\R +", " ");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

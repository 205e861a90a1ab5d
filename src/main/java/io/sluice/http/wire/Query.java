package io.sluice.http.wire;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.sluice.model.Checks;
import io.sluice.model.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A request's query parameters. {@code pageSize}, {@code page_size} and {@code pagesize} are one
 * name; an empty value is no value; a parameter that no one asks for is ignored.
 */
public final class Query {
  private static final Query NONE = new Query(Map.of());

  private final Map<String, List<String>> parameters;

  private Query(Map<String, List<String>> parameters) {
    this.parameters = parameters;
  }

  public static Query parse(@Nullable String text) {
    if (text == null) {
      return NONE;
    }
    try {
      return new Query(
          QueryStringDecoder.builder()
              .hasPath(false)
              .semicolonIsNormalChar(true)
              .maxParams(Integer.MAX_VALUE)
              .build(text)
              .parameters());
    } catch (IllegalArgumentException e) {
      throw RequestPath.badEscape("query", text);
    }
  }

  /** Every value of a parameter that may be repeated. */
  public List<String> all(String name) {
    List<String> values = new ArrayList<>(1);
    parameters.forEach((sentName, sentValues) -> {
      if (Spelling.same(sentName, name)) {
        values.addAll(sentValues);
      }
    });
    values.removeIf(String::isEmpty);
    return values;
  }

  public Optional<String> text(String name) {
    List<String> values = all(name);
    if (values.size() > 1) {
      throw Refusal.invalid("Invalid query: the parameter %s is given twice.".formatted(name));
    }
    return values.isEmpty() ? Optional.empty() : Optional.of(values.get(0));
  }

  public String requiredText(String name) {
    return text(name)
        .orElseThrow(() -> Refusal.invalid("The query parameter %s is required.".formatted(name)));
  }

  public Optional<Long> integer(String name) {
    return text(name).map(text -> Scalars.integer(name, text));
  }

  /** A number from 0 to {@code most}; 0 when absent. */
  public long count(String name, long most) {
    long count = integer(name).orElse(0L);
    Checks.inRange(name, count, 0, most);
    return count;
  }

  /** False when absent. */
  public boolean flag(String name) {
    return text(name).map(text -> Scalars.flag(name, text)).orElse(false);
  }
}

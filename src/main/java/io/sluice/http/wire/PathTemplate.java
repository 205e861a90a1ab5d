package io.sluice.http.wire;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A path as Google's APIs and OpenAPI write it: {@code /v1/things/{thing}:verb}. It is matched
 * segment by segment, where Vert.x's router would run a regular expression for each route.
 */
public final class PathTemplate {
  /** Text alone, or a variable with the text that follows it. */
  private record Segment(@Nullable String variable, String text) {
    static Segment parse(String segment) {
      int close = segment.indexOf('}');
      return new Segment(
          close < 0 ? null : segment.substring(1, close), segment.substring(close + 1));
    }

    boolean matches(String segment) {
      return variable == null ? segment.equals(text) : segment.endsWith(text);
    }
  }

  private final String template;
  private final List<Segment> segments;

  PathTemplate(String template) {
    this.template = template;
    this.segments = RequestPath.parse(template).segments().stream().map(Segment::parse).toList();
  }

  public boolean matches(RequestPath path) {
    if (path.segments().size() != segments.size()) {
      return false;
    }
    // From the end, where the routes of one API differ.
    for (int i = segments.size() - 1; i >= 0; i--) {
      if (!segments.get(i).matches(path.segments().get(i))) {
        return false;
      }
    }
    return true;
  }

  /** The value of a variable in a path that matches. */
  String value(String variable, RequestPath path) {
    return requireNonNull(find(variable, path), variable);
  }

  /** The same, or null if the template has no such variable. */
  public @Nullable String find(String variable, RequestPath path) {
    for (int i = 0; i < segments.size(); i++) {
      Segment segment = segments.get(i);
      if (variable.equals(segment.variable())) {
        String found = path.segments().get(i);
        return found.substring(0, found.length() - segment.text().length());
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return template;
  }
}

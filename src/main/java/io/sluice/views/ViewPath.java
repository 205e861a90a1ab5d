package io.sluice.views;

import io.sluice.model.Location;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.sql.DottedNames;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A view as a query names it: {@code [project.][region-us.]INFORMATION_SCHEMA.VIEW}.
 *
 * @param project null for the job's own, as is {@code location}
 */
record ViewPath(@Nullable ProjectId project, @Nullable Location location, View view) {
  private static final String SCHEMA = "INFORMATION_SCHEMA";
  private static final Pattern MENTION = Pattern.compile(SCHEMA, Pattern.CASE_INSENSITIVE);
  private static final String FORM = "`PROJECT`.`region-us`.INFORMATION_SCHEMA.JOBS";

  /** Other databases have an information schema too, but neither these views nor regions. */
  static boolean occursIn(String text) {
    return MENTION.matcher(text).find() && DottedNames.anyIn(text, ViewPath::isOurs);
  }

  private static boolean isOurs(List<String> parts) {
    int last = parts.size() - 1;
    return isInSchema(parts)
        && (View.named(parts.get(last)).isPresent()
            || (last > 1 && DottedNames.isRegion(parts.get(last - 2))));
  }

  /**
   * @throws Refusal if the path is that of a table, or of a view that is not here
   */
  static ViewPath parse(List<String> parts) {
    String name = Refusal.quote(String.join(".", parts));
    if (!isInSchema(parts)) {
      throw new Refusal(
          Refusal.Kind.INVALID_QUERY,
          "A query that reads INFORMATION_SCHEMA cannot also read the table %s: the views and the backend's tables are in separate databases."
              .formatted(name));
    }
    View view =
        View.named(parts.getLast())
            .orElseThrow(() ->
                new Refusal(
                    Refusal.Kind.INVALID_QUERY,
                    "The view %s is not supported. The views here are %s."
                        .formatted(name, Arrays.toString(View.Kind.values()))));
    Deque<String> before = new ArrayDeque<>(parts.subList(0, parts.size() - 2));
    Location location =
        !before.isEmpty() && DottedNames.isRegion(before.getLast())
            ? new Location(before.removeLast())
            : null;
    if (before.size() > 1) {
      throw new Refusal(
          Refusal.Kind.INVALID_QUERY,
          "Invalid view name %s: it must look like %s.".formatted(name, FORM));
    }
    return new ViewPath(before.isEmpty() ? null : new ProjectId(before.getFirst()), location, view);
  }

  private static boolean isInSchema(List<String> parts) {
    return parts.size() > 1 && parts.get(parts.size() - 2).equalsIgnoreCase(SCHEMA);
  }
}

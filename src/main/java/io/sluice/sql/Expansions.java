package io.sluice.sql;

import java.util.List;
import java.util.stream.Collectors;

/** Turns {@link Spans} into rows, each with the {@code weight} of the rows that it stands for. */
final class Expansions {
  static final long SECOND = 1;
  static final long MINUTE = 60;
  static final long SPAN = 1L << 40;

  // DuckDB builds the lists of 2,048 spans at once, outside its memory limit, so none may be long.
  private static final int LONGEST_LIST = 512;

  private Expansions() {}

  /** A row for each stretch of so many seconds that a span touches, at its first second there. */
  static String each(long seconds, String spans, String period) {
    return """
    SELECT *, make_timestamp(greatest(first_second, step * %1$s) * 1000000) AS %2$s,
      least(last_second + 1, (step + 1) * %1$s) - greatest(first_second, step * %1$s) AS weight
    FROM (%3$s)\
    """
        .formatted(seconds, period, steps(seconds, spans));
  }

  /**
   * A row for each second and each combination of the kept columns. Its weight is a running sum of
   * the spans that have begun less those that have ended, so their length costs nothing.
   */
  static String counted(String spans, List<String> kept, String period) {
    String levels =
        """
        SELECT %1$s edge AS first_second, lead(edge) OVER sweep - 1 AS last_second,
          (sum(change) OVER sweep)::BIGINT AS weight
        FROM (
          SELECT %1$s edge, sum(change) AS change
          FROM (
            SELECT %1$s unnest([first_second, last_second + 1]) AS edge, unnest([n, -n]) AS change
            FROM (SELECT %1$s first_second, last_second, count(*) AS n FROM (%3$s) GROUP BY ALL))
          GROUP BY ALL)
        WINDOW sweep AS (%2$s ORDER BY edge ROWS UNBOUNDED PRECEDING)
        QUALIFY weight > 0\
        """
            .formatted(
                kept.stream().map(column -> column + ",").collect(Collectors.joining(" ")),
                kept.isEmpty() ? "" : "PARTITION BY " + String.join(", ", kept),
                spans);
    return "SELECT *, make_timestamp(step * 1000000) AS %s FROM (%s)"
        .formatted(period, steps(SECOND, levels));
  }

  private static String steps(long seconds, String spans) {
    if (seconds == SPAN) {
      return "SELECT *, 0::BIGINT AS step FROM (" + spans + ")";
    }
    return """
    SELECT *, unnest(range(block, least(block + %1$s, last_second // %2$s + 1))) AS step
    FROM (
      SELECT *, unnest(range(first_second // %2$s, last_second // %2$s + 1, %1$s)) AS block
      FROM (%3$s))\
    """
        .formatted(LONGEST_LIST, seconds, spans);
  }
}

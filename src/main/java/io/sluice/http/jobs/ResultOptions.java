package io.sluice.http.jobs;

import io.sluice.http.wire.Fields;
import io.sluice.http.wire.Paging;
import io.sluice.http.wire.Query;
import io.sluice.model.Checks;
import java.util.Optional;
import java.util.function.Function;

/** Which rows a client wants, in what form, and how long it will wait for them. */
record ResultOptions(long waitMs, long firstRow, int maxRows, TimestampFormat timestamps) {
  private static final long DEFAULT_WAIT_MS = 10_000;
  // Google's Java client gives up on a silent connection after 60 s, as many proxies do.
  private static final long LONGEST_WAIT_MS = 30_000;
  private static final long MOST_ROWS = 50_000;

  static ResultOptions ofBody(Fields body) {
    Fields format = body.object("formatOptions").orElse(Fields.EMPTY);
    return of(
        body::integer,
        0,
        TimestampFormat.of(
            format.text("timestampOutputFormat"), format.flag("useInt64Timestamp").orElse(false)));
  }

  static ResultOptions ofQuery(Query query) {
    return of(
        query::integer,
        // The token wins: the Java client sends startIndex=0 with every one.
        query
            .text("pageToken")
            .map(token -> Paging.numbersIn(token, 1)[0])
            .orElseGet(() -> query.count("startIndex", Long.MAX_VALUE)),
        TimestampFormat.of(
            query.text("formatOptions.timestampOutputFormat"),
            query.flag("formatOptions.useInt64Timestamp")));
  }

  private static ResultOptions of(
      Function<String, Optional<Long>> numbers, long firstRow, TimestampFormat timestamps) {
    return new ResultOptions(
        capped(numbers, "timeoutMs", DEFAULT_WAIT_MS, LONGEST_WAIT_MS),
        firstRow,
        (int) capped(numbers, "maxResults", MOST_ROWS, MOST_ROWS),
        timestamps);
  }

  private static long capped(
      Function<String, Optional<Long>> numbers, String name, long whenAbsent, long cap) {
    long asked = numbers.apply(name).orElse(whenAbsent);
    Checks.inRange(name, asked, 0, Long.MAX_VALUE);
    return Math.min(asked, cap);
  }
}

package io.sluice.query;

import io.sluice.model.GeneratedIds;
import io.sluice.model.JobKey;
import io.sluice.model.Principal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes a repeated request find its first job. The job's id is derived from the request and the
 * quarter of an hour, so the ordinary check for a taken id does the work, across restarts too.
 */
final class RequestIds {
  static final long WINDOW_MS = Duration.ofMinutes(15).toMillis();

  private RequestIds() {}

  /** As in BigQuery, a request is a repeat only if all that affects its job is the same. */
  static JobKey jobKey(Principal by, Queries.Submission request, long time) {
    String identity =
        Stream.of(
                by.name(),
                request.requestId(),
                request.location(),
                request.priority(),
                request.jobTimeoutMs(),
                request.labels(),
                request.query())
            .map(String::valueOf)
            .collect(Collectors.joining("\0"));
    UUID digest = UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8));
    long bits = digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
    return new JobKey(request.project(), GeneratedIds.of(time - time % WINDOW_MS, bits));
  }
}

package io.sluice.store;

import java.nio.file.Path;
import java.time.Duration;

/**
 * Where the store lives and how much it keeps. Finished jobs go at whichever limit comes first.
 *
 * @param retention how long a job is kept after it has ended
 * @param maxBytes the size of the store beyond which the oldest finished jobs go
 */
public record StoreSettings(Path data, Duration retention, long maxBytes) {
  public static final Duration DEFAULT_RETENTION = Duration.ofDays(30);
  public static final long DEFAULT_MAX_BYTES = 10_000_000_000L;
}

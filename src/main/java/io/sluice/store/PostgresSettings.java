package io.sluice.store;

import io.sluice.model.Refusal;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/**
 * A store on PostgreSQL, which several instances may share.
 *
 * @param url may hold a password, so only {@link #toString} is fit for a message
 * @param leaderTimeout how long a leader may be silent before it loses the lead
 */
public record PostgresSettings(
    String url, @Nullable String user, @Nullable String password, Duration leaderTimeout) {
  public static final Duration DEFAULT_LEADER_TIMEOUT = Duration.ofSeconds(3);

  // Checked first, since the driver logs a malformed URL whole, password and all.
  private static final Pattern URL =
      Pattern.compile(
          "jdbc:postgresql://[\\w.:,\\[\\]-]+/[^/?&;=]+(\\?(?:[^%]++|%\\p{XDigit}{2})*+)?");

  public PostgresSettings {
    if (!URL.matcher(url).matches() || Driver.parseURL(url, null) == null) {
      throw Refusal.invalid(
          "Invalid store URL: it must be jdbc:postgresql://HOST[:PORT]/DATABASE, and any"
              + " ?NAME=VALUE&NAME=VALUE after it URL-encoded. For SQLite, leave the store out.");
    }
    if (leaderTimeout.toSeconds() < 1 || leaderTimeout.compareTo(Duration.ofHours(1)) > 0) {
      throw Refusal.invalid("Invalid leader timeout: it must be between 1s and 1h.");
    }
  }

  /** The URL without its options. */
  @Override
  public String toString() {
    return url.split("\\?", 2)[0];
  }
}

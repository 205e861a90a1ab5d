package io.sluice.watch.google;

import com.google.auth.oauth2.GoogleCredentials;
import io.sluice.model.Refusal;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** Credentials that Google's library keeps fresh. */
public final class LibraryCredentials implements Credentials {
  /** The narrowest scope that both APIs take. What may be done is decided by roles. */
  private static final String SCOPE = "https://www.googleapis.com/auth/bigquery";

  private static final long REFRESH_GAP_NANOS = Duration.ofSeconds(30).toNanos();

  private final GoogleCredentials credentials;
  private final AtomicBoolean rejected = new AtomicBoolean();
  private volatile long refreshedAt = System.nanoTime() - REFRESH_GAP_NANOS;

  LibraryCredentials(GoogleCredentials credentials) {
    this.credentials = credentials;
  }

  /**
   * Application default credentials.
   *
   * @throws Refusal if there are none
   */
  public static LibraryCredentials find() {
    try {
      return new LibraryCredentials(GoogleCredentials.getApplicationDefault().createScoped(SCOPE));
    } catch (IOException e) {
      // The library's own message may quote a malformed key file.
      throw Refusal.invalid(
          "No usable Google credentials were found. Run 'gcloud auth application-default login', name a valid key file in GOOGLE_APPLICATION_CREDENTIALS, or pass --token-file.");
    }
  }

  @Override
  public Map<String, List<String>> headers(URI target) throws IOException {
    if (rejected.getAndSet(false) && System.nanoTime() - refreshedAt >= REFRESH_GAP_NANOS) {
      refreshedAt = System.nanoTime();
      credentials.refresh();
    }
    return credentials.getRequestMetadata(target);
  }

  @Override
  public void rejected() {
    rejected.set(true);
  }
}

package io.sluice.client;

import io.sluice.model.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * One service's address, and the token to show it.
 *
 * <p>It uses {@link HttpURLConnection} because {@code java.net.http} sets up TLS before its first
 * request, which would double the time that a short {@code run} takes.
 */
public final class Endpoint {
  @SuppressWarnings("ArrayRecordComponent") // Read once, and never compared.
  record Answer(int status, byte[] body) {}

  private static final int LONGEST_ANSWER = 1 << 20;
  private static final Pattern TOKEN = Pattern.compile("[!-~]+");
  static final byte[] EMPTY = {};

  private final String server;
  private final @Nullable String token;
  private final @Nullable SSLSocketFactory trust;

  /**
   * Without {@code trust}, an https server's certificate must come from one of Java's authorities.
   */
  public Endpoint(String server, @Nullable String token, @Nullable SSLSocketFactory trust) {
    if (server.contains("@")) {
      // Not quoted, since it may hold a password.
      throw Refusal.invalid(
          "Invalid server: the URL cannot hold a user. Set SLUICE_TOKEN instead.");
    }
    if (!isBaseUrl(server)) {
      throw Refusal.invalid(
          "Invalid server %s: use a URL such as http://127.0.0.1:9470."
              .formatted(Refusal.quote(server)));
    }
    if (token != null && !TOKEN.matcher(token).matches()) {
      throw Refusal.invalid("Invalid token: it must be printable ASCII, without spaces.");
    }
    this.server = server.endsWith("/") ? server.substring(0, server.length() - 1) : server;
    this.token = token;
    this.trust = trust;
  }

  private static boolean isBaseUrl(String text) {
    try {
      URI url = new URI(text);
      return ("http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme()))
          && url.getRawAuthority() != null
          && url.toURL().getPort() <= 65_535
          && url.getRawQuery() == null
          && url.getRawFragment() == null;
    } catch (URISyntaxException | IOException e) {
      return false;
    }
  }

  /** Says for a person why a call failed. */
  String trouble(IOException failure) {
    if (failure.getCause() instanceof CertificateException untrusted) {
      return "The certificate of %s is not trusted (%s). For a private authority, pass --ca-file."
          .formatted(server, untrusted.getMessage());
    }
    String cause = failure instanceof UnknownHostException ? "unknown host" : failure.getMessage();
    return "The service at " + server + " is unavailable (" + cause + ").";
  }

  /** The service has {@code patience} to accept, and {@code wait} more than that to answer. */
  Answer post(String path, byte[] body, Duration patience, Duration wait) throws IOException {
    HttpURLConnection http = (HttpURLConnection) URI.create(server + path).toURL().openConnection();
    if (trust != null && http instanceof HttpsURLConnection https) {
      https.setSSLSocketFactory(trust);
    }
    http.setConnectTimeout((int) patience.toMillis());
    http.setReadTimeout((int) patience.plus(wait).toMillis());
    http.setInstanceFollowRedirects(false);
    http.setRequestProperty("Accept", "application/json");
    if (token != null) {
      http.setRequestProperty("Authorization", "Bearer " + token);
    }
    http.setRequestMethod("POST");
    http.setRequestProperty("Content-Type", "application/json");
    http.setDoOutput(true);
    try (OutputStream out = http.getOutputStream()) {
      out.write(body);
    }
    int status = http.getResponseCode();
    try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
      Answer answer = new Answer(status, in == null ? EMPTY : in.readNBytes(LONGEST_ANSWER));
      if (status >= 500) {
        // Behind a load balancer, a kept connection would lead to the same standby again and again.
        http.disconnect();
      }
      return answer;
    }
  }
}

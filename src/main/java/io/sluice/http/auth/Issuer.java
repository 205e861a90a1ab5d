package io.sluice.http.auth;

import io.sluice.model.Refusal;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import javax.net.ssl.HttpsURLConnection;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Asks an issuer for its keys, by OpenID Connect Discovery. Blocks. */
record Issuer(OidcSettings settings) {
  private static final int TIMEOUT_MS = 5_000;
  private static final int LARGEST_DOCUMENT = 1 << 20;
  private static final ObjectMapper JSON = new ObjectMapper();

  KeySet fetchKeys() throws IOException {
    String name = settings.issuer().toString();
    JsonNode discovery =
        get(URI.create(name.replaceFirst("/$", "") + "/.well-known/openid-configuration"));
    String ownName = discovery.path("issuer").asString("");
    if (!ownName.equals(name)) {
      throw new IOException(
          "it calls itself %s, which auth.oidc.issuer must match"
              .formatted(Refusal.quote(ownName)));
    }
    try {
      return KeySet.of(get(OidcSettings.parseSafeUrl(discovery.path("jwks_uri").asString(""))));
    } catch (Refusal unsafe) {
      throw new IOException("its jwks_uri is refused. " + unsafe.getMessage(), unsafe);
    }
  }

  private JsonNode get(URI url) throws IOException {
    HttpURLConnection http = (HttpURLConnection) url.toURL().openConnection();
    if (http instanceof HttpsURLConnection https && settings.trust() != null) {
      https.setSSLSocketFactory(settings.trust());
    }
    http.setConnectTimeout(TIMEOUT_MS);
    http.setReadTimeout(TIMEOUT_MS);
    http.setInstanceFollowRedirects(false);
    http.setRequestProperty("Accept", "application/json, application/jwk-set+json");
    try {
      if (http.getResponseCode() != 200) {
        throw new IOException("%s answers %s".formatted(url, http.getResponseCode()));
      }
      return JSON.readTree(http.getInputStream().readNBytes(LARGEST_DOCUMENT));
    } catch (JacksonException e) {
      throw new IOException(url + " does not answer with JSON of up to 1 MB", e);
    } finally {
      http.disconnect();
    }
  }
}

package io.sluice.http.auth;

import com.nimbusds.jose.JWSObject;
import io.sluice.http.wire.ApiError;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.text.ParseException;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** An issuer's public signing keys. */
final class KeySet {
  static final KeySet NONE = new KeySet(List.of());

  /** No key here has signed the token, but a newer one may have. */
  static final class UnknownKey extends RuntimeException {
    UnknownKey() {
      super(null, null, false, false);
    }
  }

  private final List<SigningKey> keys;

  private KeySet(List<SigningKey> keys) {
    this.keys = keys;
  }

  /** Reads a JSON Web Key Set, leaving out the keys that cannot check a signature. */
  static KeySet of(JsonNode document) throws IOException {
    List<SigningKey> keys =
        document.path("keys").valueStream().flatMap(key -> SigningKey.of(key).stream()).toList();
    if (keys.isEmpty()) {
      throw new IOException("it publishes no RSA, EC or OKP signing key");
    }
    return new KeySet(keys);
  }

  /** The claims of a token that one of these keys has signed. */
  JsonObject claimsOf(String token) {
    if (keys.isEmpty()) {
      throw new UnknownKey();
    }
    JWSObject signed = parse(token);
    if (keys.stream().noneMatch(key -> key.hasSigned(signed))) {
      throw new UnknownKey();
    }
    Map<String, Object> claims = signed.getPayload().toJSONObject();
    if (claims == null) {
      throw malformed();
    }
    return new JsonObject(claims);
  }

  private static JWSObject parse(String token) {
    try {
      return JWSObject.parse(token);
    } catch (ParseException | RuntimeException mayQuoteTheToken) {
      throw malformed();
    }
  }

  private static ApiError malformed() {
    return ApiError.badToken("it is not a JSON Web Token with a valid signature");
  }
}

package io.sluice.http.auth;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.http.wire.ApiError;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.NoSuchKeyIdException;
import io.vertx.ext.auth.impl.jose.JWK;
import io.vertx.ext.auth.impl.jose.JWT;
import java.io.IOException;
import java.security.SignatureException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An issuer's public signing keys. It uses the verifier behind Vert.x's {@code JWTAuth}, because
 * only that tells whether it has a key, and without one it accepts tokens that nobody signed.
 */
final class KeySet {
  static final KeySet NONE = new KeySet(new JWT());

  // A shared secret that an issuer publishes is no secret.
  private static final Set<String> PUBLIC_KEY_TYPES = Set.of("RSA", "EC", "OKP");
  private static final List<String> PUBLIC_FIELDS =
      List.of("kty", "kid", "alg", "n", "e", "crv", "x", "y");

  /** No key here has signed the token, but a newer one may have. */
  static final class UnknownKey extends RuntimeException {
    UnknownKey() {
      super(null, null, false, false);
    }
  }

  private final JWT verifier;

  private KeySet(JWT verifier) {
    this.verifier = verifier;
  }

  /** Reads a JSON Web Key Set, leaving out the keys that cannot check a signature. */
  static KeySet of(JsonNode document) throws IOException {
    JWT verifier = new JWT();
    for (JsonNode key : document.path("keys")) {
      signingKey(key).ifPresent(verifier::addJWK);
    }
    if (verifier.isUnsecure()) {
      throw new IOException("it publishes no RSA, EC or OKP signing key");
    }
    return new KeySet(verifier);
  }

  private static Optional<JWK> signingKey(JsonNode key) {
    if (!PUBLIC_KEY_TYPES.contains(key.path("kty").asText())
        || !key.path("use").asText("sig").equals("sig")) {
      return Optional.empty();
    }
    JsonObject fields = new JsonObject().put("use", "sig");
    PUBLIC_FIELDS.stream()
        .filter(key::has)
        .forEach(name -> fields.put(name, key.get(name).asText()));
    try {
      return Optional.of(new JWK(fields)).filter(jwk -> jwk.publicKey() != null);
    } catch (RuntimeException unsupported) {
      return Optional.empty();
    }
  }

  /** The claims of a token that one of these keys has signed. */
  JsonObject claimsOf(String token) {
    if (verifier.isUnsecure()) {
      throw new UnknownKey();
    }
    try {
      return verifier.decode(token);
    } catch (NoSuchKeyIdException | SignatureException e) {
      throw new UnknownKey();
    } catch (RuntimeException e) {
      // Its message may quote the token.
      throw ApiError.badToken("it is not a JSON Web Token with a valid signature");
    }
  }
}

package io.sluice.http.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.JWSVerifier;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jose.jwk.RSAKey;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.text.ParseException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One public key of an issuer. A shared secret is none: once published, anyone could sign. */
record SigningKey(JWK published, Check check) {
  // A key's certificates and the like are not needed, so a flaw in them must not spoil it.
  private static final List<String> NEEDED_FIELDS =
      List.of("kty", "kid", "alg", "n", "e", "crv", "x", "y");

  /** What precedes the key's own bytes in X.509, by RFC 8410. */
  private static final Map<Curve, String> EDWARDS_PREFIXES =
      Map.of(Curve.Ed25519, "302a300506032b6570032100", Curve.Ed448, "3043300506032b6571033a00");

  interface Check {
    boolean passes(JWSObject token) throws JOSEException, GeneralSecurityException;
  }

  /** Empty for a JSON Web Key that cannot check a signature. */
  static Optional<SigningKey> of(JsonNode json) {
    if (json.hasNonNull("use") && !json.get("use").asString("").equals("sig")) {
      return Optional.empty();
    }
    Map<String, Object> fields =
        NEEDED_FIELDS.stream()
            .filter(json::hasNonNull)
            .collect(Collectors.toMap(name -> name, name -> json.get(name).asString("")));
    try {
      JWK key = JWK.parse(fields);
      return Optional.ofNullable(checkWith(key)).map(check -> new SigningKey(key, check));
    } catch (ParseException
        | JOSEException
        | GeneralSecurityException
        | RuntimeException unusable) {
      return Optional.empty();
    }
  }

  boolean hasSigned(JWSObject token) {
    JWSHeader header = token.getHeader();
    try {
      return agree(published.getKeyID(), header.getKeyID())
          && agree(published.getAlgorithm(), header.getAlgorithm())
          && header.getCriticalParams() == null
          && check.passes(token);
    } catch (JOSEException | GeneralSecurityException notForThisKey) {
      return false;
    }
  }

  private static boolean agree(@Nullable Object one, @Nullable Object other) {
    return one == null || other == null || one.equals(other);
  }

  private static @Nullable Check checkWith(JWK key) throws JOSEException, GeneralSecurityException {
    if (key instanceof RSAKey rsa) {
      return by(new RSASSAVerifier(rsa));
    }
    if (key instanceof ECKey ec) {
      return by(new ECDSAVerifier(ec));
    }
    return key instanceof OctetKeyPair pair && EDWARDS_PREFIXES.containsKey(pair.getCurve())
        ? edwards(pair)
        : null;
  }

  private static Check by(JWSVerifier verifier) {
    return token ->
        verifier.verify(token.getHeader(), token.getSigningInput(), token.getSignature());
  }

  /** The library needs another, large one for these curves, which the JDK has itself. */
  private static Check edwards(OctetKeyPair pair) throws GeneralSecurityException {
    HexFormat hex = HexFormat.of();
    byte[] encoded =
        hex.parseHex(EDWARDS_PREFIXES.get(pair.getCurve()) + hex.formatHex(pair.getDecodedX()));
    PublicKey key = KeyFactory.getInstance("EdDSA").generatePublic(new X509EncodedKeySpec(encoded));
    return token -> {
      Signature signature = Signature.getInstance("EdDSA");
      signature.initVerify(key);
      signature.update(token.getSigningInput());
      return JWSAlgorithm.Family.ED.contains(token.getHeader().getAlgorithm())
          && signature.verify(token.getSignature().decode());
    };
  }
}

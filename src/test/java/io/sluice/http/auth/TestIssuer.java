package io.sluice.http.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.EdECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** An OpenID Connect issuer on loopback. It signs with the JDK, not with the library under test. */
public final class TestIssuer implements AutoCloseable {
  static final Key RSA = Key.generate("rsa", "RSA", 2048);
  static final Key EC = Key.generate("ec", "EC", 256);

  record Key(String id, KeyPair pair) {
    static Key generate(String id, String type, int bits) {
      try {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(type);
        generator.initialize(bits);
        return new Key(id, generator.generateKeyPair());
      } catch (GeneralSecurityException e) {
        throw new AssertionError(e);
      }
    }

    /** With no {@code alg}, which is optional. */
    JsonObject jwk() {
      JsonObject jwk = JsonObject.of("kid", id, "kty", pair.getPublic().getAlgorithm());
      if (pair.getPublic() instanceof EdECPublicKey edwards) {
        byte[] x509 = edwards.getEncoded();
        return jwk.put("kty", "OKP")
            .put("crv", edwards.getParams().getName())
            .put("x", base64(Arrays.copyOfRange(x509, 12, x509.length)));
      }
      if (pair.getPublic() instanceof ECPublicKey ec) {
        return jwk.put("crv", "P-256")
            .put("x", unsigned(ec.getW().getAffineX(), 32))
            .put("y", unsigned(ec.getW().getAffineY(), 32));
      }
      RSAPublicKey rsa = (RSAPublicKey) pair.getPublic();
      return jwk.put("n", unsigned(rsa.getModulus(), 256))
          .put("e", unsigned(rsa.getPublicExponent(), 3));
    }

    String sign(JsonObject claims) {
      return switch (pair.getPublic().getAlgorithm()) {
        case "EC" -> sign(claims, "ES256", "SHA256withECDSAinP1363Format");
        case "RSA" -> sign(claims, "RS256", "SHA256withRSA");
        default -> sign(claims, "EdDSA", "EdDSA");
      };
    }

    String sign(JsonObject claims, String algorithm, String jdkName) {
      String signed = signedPart(algorithm, id, claims);
      try {
        Signature signature = Signature.getInstance(jdkName);
        signature.initSign(pair.getPrivate());
        signature.update(signed.getBytes(UTF_8));
        return signed + "." + base64(signature.sign());
      } catch (GeneralSecurityException e) {
        throw new AssertionError(e);
      }
    }

    private static String unsigned(BigInteger number, int bytes) {
      String hex = number.toString(16);
      return base64(HexFormat.of().parseHex("0".repeat(2 * bytes - hex.length()) + hex));
    }
  }

  final AtomicInteger fetches = new AtomicInteger();
  final JsonObject discovery;
  volatile List<JsonObject> keys = List.of(RSA.jwk());
  volatile int status = 200;
  private final HttpServer server;

  public TestIssuer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    discovery = JsonObject.of("issuer", url(), "jwks_uri", url() + "/keys");
    server.createContext(
        "/realm/.well-known/openid-configuration",
        http -> {
          fetches.incrementAndGet();
          answer(http, discovery);
        });
    server.createContext("/realm/keys", http -> answer(http, JsonObject.of("keys", keys)));
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:%s/realm".formatted(server.getAddress().getPort());
  }

  /** For ada@example.com and the audience {@code sluice}, good for an hour. */
  public String token() {
    return RSA.sign(claims(Instant.now()));
  }

  JsonObject claims(Instant now) {
    return JsonObject.of("iss", url(), "aud", "sluice", "sub", "42")
        .put("exp", now.getEpochSecond() + 3600)
        .put("email", "Ada@example.com")
        .put("email_verified", true);
  }

  static String signedPart(String algorithm, String keyId, JsonObject claims) {
    return base64(JsonObject.of("alg", algorithm, "kid", keyId).encode().getBytes(UTF_8))
        + "."
        + base64(claims.encode().getBytes(UTF_8));
  }

  static String base64(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  private void answer(HttpExchange http, JsonObject document) throws IOException {
    try (http) {
      http.sendResponseHeaders(status, 0);
      http.getResponseBody().write(document.encode().getBytes(UTF_8));
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

package io.sluice.http.auth;

import static io.sluice.http.auth.TestIssuer.EC;
import static io.sluice.http.auth.TestIssuer.RSA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.model.Principal;
import io.sluice.testing.Child;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OidcTest {
  private static final String ADA = "ada@example.com";
  private static final String REFUSED = "The token is refused: ";

  private final Vertx vertx = Vertx.vertx();
  private final Context loop = vertx.getOrCreateContext();
  private TestIssuer issuer;
  private Authenticator authenticator;
  private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");

  @BeforeEach
  void startIssuer() throws IOException {
    issuer = new TestIssuer();
  }

  @AfterEach
  void stop() {
    vertx.close().await();
    issuer.close();
  }

  @Test
  void aVerifiedAddressNamesThePrincipalAndOtherwiseTheSubjectDoes() {
    assertThat(identify(claims())).isEqualTo(ADA);
    assertThat(identify(claims().put("email_verified", "true"))).isEqualTo(ADA);
    assertThat(identify(claims().put("email_verified", false))).isEqualTo("subject:42");
    assertThat(identify(without("email_verified"))).isEqualTo("subject:42");
    assertThat(identify(without("email").put("sub", ADA))).isEqualTo("subject:" + ADA);
    assertThat(identify(claims().put("email", "chart-admin"))).isEqualTo("subject:42");
    assertThat(identify(without("sub").put("email_verified", false))).contains("no subject");
  }

  @Test
  void issuerAudienceAndExpiryMustBeThereAndRight() {
    assertThat(identify(claims().put("aud", List.of("other", "sluice")))).isEqualTo(ADA);
    assertThat(identify(claims().put("aud", List.of("other")))).contains("another audience");
    assertThat(identify(claims().put("aud", "sluice2"))).contains("another audience");
    assertThat(identify(without("aud"))).contains("another audience");
    assertThat(identify(claims().put("iss", issuer.url() + "2"))).contains("another issuer");
    assertThat(identify(without("iss"))).contains("another issuer");
    assertThat(identify(without("exp"))).contains("no expiry");
    assertThat(identify(claims().put("nbf", now.getEpochSecond() + 31))).contains("not valid yet");
  }

  @Test
  void aTokenThatWasAcceptedStillExpires() {
    String token = RSA.sign(claims().put("exp", now.getEpochSecond()));
    assertThat(identify(token)).isEqualTo(ADA);

    now = now.plusSeconds(30);

    assertThat(identify(token)).isEqualTo(REFUSED + "it has expired.");
  }

  @Test
  void onlyASignatureByTheIssuersPrivateKeyCounts() throws GeneralSecurityException {
    byte[] published = "a secret that the issuer has published".getBytes(UTF_8);
    issuer.keys =
        List.of(
            RSA.jwk(),
            EC.jwk(),
            JsonObject.of(
                "kty", "oct", "kid", "oct", "alg", "HS256", "k", TestIssuer.base64(published)));
    String good = RSA.sign(claims());
    String unsigned = TestIssuer.signedPart("none", "rsa", claims());
    String signature = good.substring(good.lastIndexOf('.'));

    assertThat(identify(good)).isEqualTo(ADA);
    assertThat(
            List.of(
                unsigned,
                unsigned + ".",
                unsigned + signature,
                TestIssuer.signedPart("RS256", "rsa", claims()) + ".",
                TestIssuer.signedPart("RS256", "rsa", claims().put("sub", "43")) + signature,
                TestIssuer.signedPart("ES256", "ec", claims())
                    + "."
                    + TestIssuer.base64(new byte[64]),
                TestIssuer.Key.generate("ec", "EC", 256).sign(claims()),
                hmac("rsa", RSA.pair().getPublic().getEncoded()),
                hmac("oct", published),
                "not.a.token"))
        .allSatisfy(token -> assertThat(identify(token)).startsWith(REFUSED).doesNotContain(token));
  }

  @ParameterizedTest
  @CsvSource({"RSA, 2048", "EC, 256", "EdDSA, 255", "EdDSA, 448"})
  void eachTypeOfKeyAcceptsItsOwnSignatureAndNoOther(String type, int bits) {
    TestIssuer.Key key = TestIssuer.Key.generate("new", type, bits);
    issuer.keys = List.of(RSA.jwk(), key.jwk());

    assertThat(identify(key.sign(claims()))).isEqualTo(ADA);
    assertThat(identify(TestIssuer.Key.generate("new", type, bits).sign(claims())))
        .startsWith(REFUSED);
  }

  @Test
  void aKeyThatNamesItsAlgorithmIsUsedWithNoOther() {
    issuer.keys = List.of(RSA.jwk().put("alg", "RS512"));

    assertThat(identify(RSA.sign(claims(), "RS512", "SHA512withRSA"))).isEqualTo(ADA);
    assertThat(identify(claims())).startsWith(REFUSED);
  }

  @Test
  void anIssuerWithNoUsableKeyLetsNobodyIn() {
    issuer.keys = List.of(RSA.jwk().put("use", "enc"), JsonObject.of("kty", "RSA", "n", "?"));

    assertThat(identify(claims())).contains("cannot be checked");
    assertThat(identify(TestIssuer.signedPart("none", "rsa", claims())))
        .contains("cannot be checked");
  }

  @Test
  void aNewKeyIsFetchedAtOnceButMadeUpOnesCauseNoFlood() {
    assertThat(identify(claims())).isEqualTo(ADA);
    now = now.plusSeconds(5);
    issuer.keys = List.of(RSA.jwk(), EC.jwk());
    assertThat(identify(EC.sign(claims()))).isEqualTo(ADA);
    int fetches = issuer.fetches.get();

    for (int i = 0; i < 20; i++) {
      assertThat(identify(new TestIssuer.Key("k" + i, EC.pair()).sign(claims())))
          .contains("not signed with one of the issuer's keys");
    }

    assertThat(issuer.fetches).hasValue(fetches);
  }

  @Test
  void aWithdrawnKeyStopsWorkingEvenForATokenAlreadySeen() {
    String token = RSA.sign(claims());
    assertThat(identify(token)).isEqualTo(ADA);

    issuer.keys = List.of(EC.jwk());
    now = now.plus(Duration.ofMinutes(5));

    await().atMost(Child.PATIENCE).until(() -> identify(token).startsWith(REFUSED));
  }

  @Test
  void anOutageKeepsTheLastKeysAndOneAtTheStartEndsByItself() {
    issuer.status = 500;
    assertThat(identify(claims())).contains("cannot be checked");
    issuer.status = 200;
    now = now.plusSeconds(5);
    assertThat(identify(claims())).isEqualTo(ADA);

    issuer.status = 500;
    now = now.plus(Duration.ofMinutes(10));
    assertThat(identify(EC.sign(claims()))).startsWith(REFUSED);
    assertThat(identify(claims())).isEqualTo(ADA);
  }

  @Test
  void theDiscoveryDocumentMustBeTheIssuersOwn() {
    issuer.discovery.put("issuer", issuer.url() + "/");

    assertThat(identify(claims())).contains("cannot be checked");
  }

  @Test
  void keysAreNotReadFromAFile(@TempDir Path folder) throws IOException {
    Path keys = Files.writeString(folder.resolve("k"), JsonObject.of("keys", issuer.keys).encode());
    issuer.discovery.put("jwks_uri", keys.toUri().toString());

    assertThat(identify(claims())).contains("cannot be checked");
  }

  private JsonObject claims() {
    return issuer.claims(now);
  }

  private JsonObject without(String claim) {
    JsonObject claims = claims();
    claims.remove(claim);
    return claims;
  }

  private String hmac(String keyId, byte[] secret) throws GeneralSecurityException {
    String signed = TestIssuer.signedPart("HS256", keyId, claims());
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(secret, "HmacSHA256"));
    return signed + "." + TestIssuer.base64(mac.doFinal(signed.getBytes(UTF_8)));
  }

  private String identify(JsonObject claims) {
    return identify(RSA.sign(claims));
  }

  /** The principal's name, or the message of the refusal. */
  private String identify(String token) {
    return Future.<Principal>future(outcome ->
            loop.runOnContext(
                onLoop -> authenticator().identify("bearer " + token).onComplete(outcome)))
        .map(Principal::name)
        .otherwise(Throwable::getMessage)
        .await();
  }

  private Authenticator authenticator() {
    if (authenticator == null) {
      OidcSettings oidc = new OidcSettings(URI.create(issuer.url()), "sluice", null);
      authenticator = new Authenticator(vertx, new AuthSettings(Map.of(), oidc), () -> now);
    }
    return authenticator;
  }
}

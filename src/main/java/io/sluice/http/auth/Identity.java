package io.sluice.http.auth;

import io.sluice.access.Principals;
import io.sluice.http.wire.ApiError;
import io.sluice.model.Principal;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.Optional;

/** What a signed token says: whose it is, and when it holds, in seconds since 1970. */
record Identity(Principal principal, long notBefore, long expires) {
  private static final long CLOCK_SKEW_SECONDS = 30;
  private static final int LONGEST_NAME = 255;

  /** A claim that is missing fails its check. */
  static Identity of(JsonObject claims, OidcSettings expected) {
    if (!expected.issuer().toString().equals(claims.getValue("iss"))) {
      throw ApiError.badToken("it is from another issuer");
    }
    Object audience = claims.getValue("aud");
    if (!(audience instanceof JsonArray several
        ? several.contains(expected.audience())
        : expected.audience().equals(audience))) {
      throw ApiError.badToken("it is meant for another audience");
    }
    if (!(claims.getValue("exp") instanceof Number expires)) {
      throw ApiError.badToken("it has no expiry");
    }
    long notBefore = claims.getValue("nbf") instanceof Number time ? time.longValue() : 0;
    return new Identity(principalOf(claims), notBefore, expires.longValue());
  }

  // At many issuers a user can type in any address, so only a verified one counts.
  private static Principal principalOf(JsonObject claims) {
    Object verified = claims.getValue("email_verified");
    return name(claims, "email")
        .filter(address -> String.valueOf(verified).equals("true"))
        .flatMap(Principals::ofAddress)
        .or(() -> name(claims, "sub").map(Principals::ofSubject))
        .orElseThrow(() -> ApiError.badToken("it has no verified e-mail address and no subject"));
  }

  private static Optional<String> name(JsonObject claims, String claim) {
    return claims.getValue(claim) instanceof String text
            && !text.isEmpty()
            && text.length() <= LONGEST_NAME
        ? Optional.of(text)
        : Optional.empty();
  }

  /** The principal, if the token holds at that time. */
  Principal at(Instant now) {
    if (now.getEpochSecond() - CLOCK_SKEW_SECONDS >= expires) {
      throw ApiError.badToken("it has expired");
    }
    if (now.getEpochSecond() + CLOCK_SKEW_SECONDS < notBefore) {
      throw ApiError.badToken("it is not valid yet");
    }
    return principal;
  }
}

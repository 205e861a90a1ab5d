package io.sluice.access;

import io.sluice.model.Refusal;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * All that is kept of a bearer token. Tokens are looked up by it, so the time that a look-up takes
 * says nothing about a token itself.
 */
public record TokenHash(String hex) {
  private static final Pattern FORM = Pattern.compile("[0-9a-fA-F]{64}");

  public static TokenHash of(String token) {
    try {
      MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
      return new TokenHash(
          HexFormat.of().formatHex(sha256.digest(token.getBytes(StandardCharsets.UTF_8))));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }

  /** The refusal does not quote the text, which may be a token in the wrong place. */
  public static TokenHash parse(String text) {
    if (!FORM.matcher(text).matches()) {
      throw Refusal.invalid("It must be 64 hexadecimal digits, as \"sluice token\" prints them.");
    }
    return new TokenHash(text.toLowerCase(Locale.ROOT));
  }
}

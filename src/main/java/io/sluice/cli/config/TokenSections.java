package io.sluice.cli.config;

import io.sluice.access.Principals;
import io.sluice.access.TokenHash;
import io.sluice.http.auth.AuthSettings;
import io.sluice.http.auth.OidcSettings;
import io.sluice.model.Principal;
import io.sluice.model.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads {@code auth.tokens} and {@code auth.oidc}. No fault quotes what might be a token. */
final class TokenSections {
  private static final List<String> TOKEN_KEYS = List.of("principal", "sha256", "token");
  private static final Pattern USABLE_TOKEN = Pattern.compile("[!-~]{16,}");

  private TokenSections() {}

  static AuthSettings read(Value whole, Section auth) {
    Map<TokenHash, Principal> tokens = new HashMap<>();
    Unique<TokenHash> hashes = new Unique<>();
    for (Value item : auth.get("tokens").items()) {
      if (!item.entries().stream().map(Value.Entry::name).allMatch(TOKEN_KEYS::contains)) {
        throw item.fault("It has an unknown key. Give principal, and either sha256 or token.");
      }
      Section entry = Section.of(item, TOKEN_KEYS);
      TokenHash hash = hash(item, entry);
      hashes.claim(hash, item, "This token");
      tokens.put(hash, entry.require("principal").as(Principals::parse));
    }
    OidcSettings oidc = auth.find("oidc").map(TokenSections::oidc).orElse(null);
    if (tokens.isEmpty() && oidc == null) {
      throw whole.fault(
          "Nobody could sign in: give tokens or oidc. \"sluice token\" makes a token.");
    }
    return new AuthSettings(tokens, oidc);
  }

  private static TokenHash hash(Value item, Section entry) {
    Optional<Value> token = entry.find("token");
    if (token.isPresent() == entry.find("sha256").isPresent()) {
      throw item.fault("Give either sha256 or token.");
    }
    if (token.isEmpty()) {
      return entry.require("sha256").as(TokenHash::parse);
    }
    if (!token.get().isVariable()) {
      throw token
          .get()
          .fault("A token does not belong in the file. Write ${NAME}, or give its sha256 instead.");
    }
    return token.get().as(TokenSections::hashOfUsable);
  }

  private static TokenHash hashOfUsable(String token) {
    if (!USABLE_TOKEN.matcher(token).matches()) {
      throw Refusal.invalid(
          "A token must be 16 or more printable ASCII characters, without spaces.");
    }
    return TokenHash.of(token);
  }

  private static OidcSettings oidc(Value value) {
    Section oidc = value.section("issuer", "audience", "ca_file");
    return new OidcSettings(
        oidc.require("issuer").as(OidcSettings::parseSafeUrl),
        oidc.require("audience").as(Function.identity()),
        oidc.find("ca_file")
            .map(file -> file.blame(() -> Authorities.trusting(file.asPath())))
            .orElse(null));
  }
}

package io.sluice.http.auth;

import io.sluice.access.TokenHash;
import io.sluice.model.Principal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whose tokens are accepted. */
public record AuthSettings(Map<TokenHash, Principal> tokens, @Nullable OidcSettings oidc) {
  public AuthSettings {
    tokens = Map.copyOf(tokens);
  }
}

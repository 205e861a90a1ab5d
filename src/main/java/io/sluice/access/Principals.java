package io.sluice.access;

import io.sluice.model.Checks;
import io.sluice.model.Principal;
import io.sluice.model.Refusal;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * How principals are named, so that no two ways of signing in can claim the same name by chance.
 */
public final class Principals {
  private static final String SUBJECT = "subject:";
  private static final Pattern NAME = Pattern.compile("[!-~]+");
  private static final Pattern ADDRESS = Pattern.compile("[!-~&&[^:@]]+@[!-~&&[^:@]]+");
  private static final Pattern MEMBER_TYPE = Pattern.compile("^(?:user|serviceAccount):");
  private static final Pattern GROUP_TYPE = Pattern.compile("(?:group|domain):.*|allUsers");
  private static final Set<Principal> RESERVED =
      Set.of(Principal.ANONYMOUS, Principal.CONFIGURATION, Binding.EVERYONE);

  private Principals() {}

  /** Reads the principal of a binding. IAM's {@code user:} and {@code serviceAccount:} may lead. */
  public static Principal parseMember(String text) {
    return text.equals(Binding.EVERYONE.name()) ? Binding.EVERYONE : parse(text);
  }

  /** Reads the name of one caller. */
  public static Principal parse(String text) {
    String name = MEMBER_TYPE.matcher(text).replaceFirst("");
    if (!name.startsWith(SUBJECT)) {
      Checks.matches("principal", name, NAME, "use printable ASCII without spaces");
    }
    Principal principal = ofAddress(name).orElseGet(() -> new Principal(name));
    if (RESERVED.contains(principal) || GROUP_TYPE.matcher(name).matches()) {
      throw Refusal.invalid(
          "Invalid principal %s: it is reserved or names a group. Name one user or program."
              .formatted(Refusal.quote(text)));
    }
    return principal;
  }

  /** An e-mail address, in which letter case does not count; empty if the text is not one. */
  public static Optional<Principal> ofAddress(String text) {
    return ADDRESS.matcher(text).matches()
        ? Optional.of(new Principal(text.toLowerCase(Locale.ROOT)))
        : Optional.empty();
  }

  /** Someone of whom an issuer vouches only for its own identifier. */
  public static Principal ofSubject(String subject) {
    return new Principal(SUBJECT + subject);
  }
}

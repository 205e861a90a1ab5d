package io.sluice.cli;

import io.sluice.access.TokenHash;
import io.sluice.model.Principal;
import java.io.PrintWriter;
import java.security.SecureRandom;
import java.util.Base64;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.node.StringNode;

/** {@code sluice token}. */
@Command(
    name = "token",
    description = "Prints a new token, and then its line for auth.tokens in the configuration.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class TokenCommand implements Runnable {
  // Lets a secret scanner recognize one.
  private static final String PREFIX = "sluice_";
  private static final int RANDOM_BYTES = 32;

  @Spec private CommandSpec spec;

  @Option(
      names = "--principal",
      paramLabel = "NAME",
      required = true,
      description = "Whose token it is, such as etl@example.com.")
  private Principal principal;

  @Override
  public void run() {
    byte[] random = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(random);
    String token = PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(random);
    // A JSON string is a YAML string too.
    String name = StringNode.valueOf(principal.name()).toString().replace("${", "$${");
    PrintWriter out = spec.commandLine().getOut();
    out.printf("%s%n- {principal: %s, sha256: %s}%n", token, name, TokenHash.of(token).hex());
    out.flush();
    spec.commandLine()
        .getErr()
        .println(
            "The first line is the token, which is kept nowhere. Put the second under auth.tokens,"
                + " and give the principal a role under auth.bindings.");
  }
}

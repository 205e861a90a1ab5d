package io.sluice.model;

import java.util.regex.Pattern;

/** A node of the hierarchy, to which reservations are assigned and on which options are set. */
public sealed interface Resource permits ProjectId, Resource.Folder, Resource.Organization {
  /** The name that the APIs use, such as {@code projects/alpha}. */
  String path();

  static Resource parse(String path) {
    int slash = path.indexOf('/');
    String id = path.substring(slash + 1);
    return switch (path.substring(0, Math.max(slash, 0))) {
      case "projects" -> new ProjectId(id);
      case "folders" -> new Folder(id);
      case "organizations" -> new Organization(id);
      default ->
          throw Refusal.invalid(
              "Invalid resource %s: it must be projects/ID, folders/NUMBER or organizations/NUMBER."
                  .formatted(Refusal.quote(path)));
    };
  }

  record Folder(String number) implements Resource {
    public Folder {
      checkNumber("folder", number);
    }

    @Override
    public String path() {
      return "folders/" + number;
    }
  }

  record Organization(String number) implements Resource {
    public Organization {
      checkNumber("organization", number);
    }

    @Override
    public String path() {
      return "organizations/" + number;
    }
  }

  private static void checkNumber(String what, String number) {
    Checks.matches(what, number, Pattern.compile("[0-9]{1,18}"), "it must be a number");
  }
}

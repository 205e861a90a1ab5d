package io.sluice.model;

import java.util.regex.Pattern;

/** A project, which needs no registration. It may be domain-scoped: {@code example.com:proj}. */
public record ProjectId(String id) implements Resource, Comparable<ProjectId> {
  private static final Pattern FORM =
      Pattern.compile("(?:[a-z0-9][a-z0-9.-]{0,62}:)?[a-z0-9][a-z0-9-]{0,62}(?<!-)");

  public ProjectId {
    Checks.matches(
        "project id",
        id,
        FORM,
        "use up to 63 lower-case letters, digits and inner dashes, optionally after \"domain:\"");
  }

  @Override
  public String path() {
    return "projects/" + id;
  }

  @Override
  public int compareTo(ProjectId other) {
    return id.compareTo(other.id);
  }

  @Override
  public String toString() {
    return id;
  }
}

package io.sluice.model;

import java.util.regex.Pattern;

/** A job's identity. An id is unique in its project, whatever the location. */
public record JobKey(ProjectId project, String id) implements Comparable<JobKey> {
  private static final Pattern FORM = Pattern.compile("[A-Za-z0-9_-]{1,1024}");

  public JobKey {
    Checks.matches("job id", id, FORM, "use up to 1024 letters, digits, underscores and dashes");
  }

  // Being comparable also keeps hash maps fast when clients choose ids whose hashes collide.
  @Override
  public int compareTo(JobKey other) {
    int byProject = project.compareTo(other.project);
    return byProject != 0 ? byProject : id.compareTo(other.id);
  }

  @Override
  public String toString() {
    return project + ":" + id;
  }
}

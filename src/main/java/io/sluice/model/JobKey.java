package io.sluice.model;

/** A job's identity. An id is unique in its project, whatever the location. */
public record JobKey(ProjectId project, String id) implements Comparable<JobKey> {
  private static final int LONGEST = 1024;
  private static final boolean[] ALLOWED = new boolean[128];

  static {
    for (char c = 0; c < ALLOWED.length; c++) {
      ALLOWED[c] = Character.isLetterOrDigit(c) || c == '_' || c == '-';
    }
  }

  public JobKey {
    if (!isWellFormed(id)) {
      throw Refusal.invalid(
          "Invalid job id %s: use up to %s letters, digits, underscores and dashes."
              .formatted(Refusal.quote(id), LONGEST));
    }
  }

  // Not a regular expression, which took a quarter of the time that admitting a job takes.
  private static boolean isWellFormed(String id) {
    for (int i = 0; i < id.length(); i++) {
      char c = id.charAt(i);
      if (c >= ALLOWED.length || !ALLOWED[c]) {
        return false;
      }
    }
    return !id.isEmpty() && id.length() <= LONGEST;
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

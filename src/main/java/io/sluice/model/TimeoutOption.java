package io.sluice.model;

/** Names one queue timeout option: on whom it is set, where, and for which priority. */
public record TimeoutOption(Resource resource, Location location, Priority priority) {
  public TimeoutOption {
    if (resource instanceof Resource.Folder) {
      throw Refusal.invalid(
          "Queue timeouts are set on a project or the organization, not on %s."
              .formatted(resource.path()));
    }
  }
}

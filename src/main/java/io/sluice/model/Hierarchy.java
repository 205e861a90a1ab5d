package io.sluice.model;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** The one organization, and the folder of each project that is in one. */
public record Hierarchy(
    Resource.Organization organization,
    Set<Resource.Folder> folders,
    Map<ProjectId, Resource.Folder> folderOfProject) {
  public static final Hierarchy FLAT =
      new Hierarchy(new Resource.Organization("1"), Set.of(), Map.of());

  public Hierarchy {
    folders = Set.copyOf(folders);
    folderOfProject = Map.copyOf(folderOfProject);
  }

  /** The resource and what it inherits from, nearest first. */
  public List<Resource> lineage(Resource resource) {
    if (resource instanceof Resource.Organization) {
      return List.of(resource);
    }
    Resource.Folder folder =
        resource instanceof ProjectId project ? folderOfProject.get(project) : null;
    return folder == null
        ? List.of(resource, organization)
        : List.of(resource, folder, organization);
  }

  /** Reads the path of a resource that {@link #requireKnown} accepts. */
  public Resource parseKnown(String path) {
    Resource resource = Resource.parse(path);
    requireKnown(resource);
    return resource;
  }

  /** Refuses a folder or an organization that no project could ever inherit from. */
  public void requireKnown(Resource resource) {
    if (resource instanceof Resource.Organization && !resource.equals(organization)) {
      throw Refusal.invalid(
          "Unknown organization %s: every project here is in %s (hierarchy.organization)."
              .formatted(resource.path(), organization.path()));
    }
    if (resource instanceof Resource.Folder folder && !folders.contains(folder)) {
      throw Refusal.invalid(
          "Unknown folder %s: list it and its projects under hierarchy.folders in the configuration."
              .formatted(folder.path()));
    }
  }
}

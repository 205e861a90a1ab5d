package io.sluice.cli.config;

import io.sluice.engine.EngineSettings;
import io.sluice.model.Hierarchy;
import io.sluice.model.PerPriority;
import io.sluice.model.ProjectId;
import io.sluice.model.Resource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Reads {@code capacity}, {@code queue_limits} and {@code hierarchy}. */
final class EngineSections {
  private static final EngineSettings DEFAULTS = EngineSettings.DEFAULTS;

  private EngineSections() {}

  static EngineSettings read(Section root) {
    Hierarchy hierarchy = hierarchy(root.get("hierarchy").section("organization", "folders"));
    EngineSettings slots =
        root.get("capacity")
            .section("on_demand_slots", "committed_slots", "min_slots_per_job")
            .build(capacity ->
                new EngineSettings(
                    capacity.integer("on_demand_slots", DEFAULTS.onDemandSlots()),
                    capacity.integer("committed_slots", DEFAULTS.committedSlots()),
                    capacity.integer("min_slots_per_job", DEFAULTS.slotsPerJob()),
                    DEFAULTS.queueLimits(),
                    hierarchy));
    return root.get("queue_limits")
        .section("interactive", "batch")
        .build(limits ->
            new EngineSettings(
                slots.onDemandSlots(),
                slots.committedSlots(),
                slots.slotsPerJob(),
                new PerPriority<>(
                    limits.integer("interactive", DEFAULTS.queueLimits().interactive()),
                    limits.integer("batch", DEFAULTS.queueLimits().batch())),
                hierarchy));
  }

  private static Hierarchy hierarchy(Section section) {
    Set<Resource.Folder> folders = new HashSet<>();
    Map<ProjectId, Resource.Folder> folderOfProject = new HashMap<>();
    Unique<ProjectId> placed = new Unique<>();
    for (Value.Entry entry : section.get("folders").entries()) {
      Resource.Folder folder = entry.value().blame(() -> new Resource.Folder(entry.name()));
      folders.add(folder);
      for (Value member : entry.value().items()) {
        ProjectId project = member.as(ProjectId::new);
        placed.claim(project, member, "A project is in one folder, but " + project);
        folderOfProject.put(project, folder);
      }
    }
    return new Hierarchy(
        section.parsed("organization", Resource.Organization::new, Hierarchy.FLAT.organization()),
        folders,
        folderOfProject);
  }
}

package io.sluice.access;

import io.sluice.model.Hierarchy;
import io.sluice.model.Principal;
import io.sluice.model.Resource;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What each principal holds, with inheritance. */
final class Policy {
  private final Hierarchy hierarchy;
  private final Map<Principal, Map<Resource, Set<Permission>>> grants = new HashMap<>();

  Policy(Hierarchy hierarchy, List<Binding> bindings) {
    this.hierarchy = hierarchy;
    for (Binding binding : bindings) {
      grants
          .computeIfAbsent(binding.principal(), _ -> new HashMap<>())
          .computeIfAbsent(binding.resource(), _ -> EnumSet.noneOf(Permission.class))
          .addAll(binding.role());
    }
  }

  boolean grants(Principal who, Permission permission, Resource on) {
    return isBound(who, permission, on)
        || (!who.equals(Principal.ANONYMOUS) && isBound(Binding.EVERYONE, permission, on));
  }

  private boolean isBound(Principal who, Permission permission, Resource on) {
    Map<Resource, Set<Permission>> held = grants.getOrDefault(who, Map.of());
    for (Resource resource : hierarchy.lineage(on)) {
      if (held.getOrDefault(resource, Set.of()).contains(permission)) {
        return true;
      }
    }
    return false;
  }
}

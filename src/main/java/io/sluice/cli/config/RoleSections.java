package io.sluice.cli.config;

import io.sluice.access.Access;
import io.sluice.access.Binding;
import io.sluice.access.Permission;
import io.sluice.access.Principals;
import io.sluice.access.Roles;
import io.sluice.model.Hierarchy;
import io.sluice.model.Refusal;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads {@code auth.roles} and {@code auth.bindings}. */
final class RoleSections {
  private static final Map<String, Permission> PERMISSIONS =
      Stream.of(Permission.values()).collect(Collectors.toMap(Permission::id, each -> each));

  private RoleSections() {}

  static Access read(Section auth, Hierarchy hierarchy) {
    Map<String, Set<Permission>> roles = new HashMap<>(Roles.PREDEFINED);
    for (Value.Entry custom : auth.get("roles").entries()) {
      if (roles.put(custom.name(), permissions(custom.value())) != null) {
        throw custom.value().fault("A predefined role cannot be changed: choose another name.");
      }
    }
    return Access.of(
        hierarchy,
        auth.get("bindings").items().stream()
            .map(item -> binding(item.section("principal", "role", "resource"), roles, hierarchy))
            .toList());
  }

  private static Set<Permission> permissions(Value list) {
    return list.items().stream()
        .map(item -> item.as(name -> lookUp("permission", name, PERMISSIONS)))
        .collect(Collectors.toUnmodifiableSet());
  }

  private static Binding binding(
      Section binding, Map<String, Set<Permission>> roles, Hierarchy hierarchy) {
    return new Binding(
        binding.require("principal").as(Principals::parseMember),
        binding.require("role").as(name -> lookUp("role", name, roles)),
        binding.require("resource").as(hierarchy::parseKnown));
  }

  private static <T> T lookUp(String what, String name, Map<String, T> known) {
    T found = known.get(name);
    if (found == null) {
      throw Refusal.invalid(
          "Unknown %s %s: it must be one of %s."
              .formatted(
                  what, Refusal.quote(name), String.join(", ", new TreeSet<>(known.keySet()))));
    }
    return found;
  }
}

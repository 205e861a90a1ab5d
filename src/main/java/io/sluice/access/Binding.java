package io.sluice.access;

import io.sluice.model.Principal;
import io.sluice.model.Resource;
import java.util.Set;

/** Gives a principal a role's permissions on a resource and on everything below it. */
public record Binding(Principal principal, Set<Permission> role, Resource resource) {
  /** As a binding's principal: everyone whose token is accepted. */
  public static final Principal EVERYONE = new Principal("allAuthenticatedUsers");
}

package io.sluice.access;

import io.sluice.model.Catalog;
import io.sluice.model.Command;
import io.sluice.model.Hierarchy;
import io.sluice.model.Job;
import io.sluice.model.JobFilter;
import io.sluice.model.PoolId;
import io.sluice.model.Principal;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.model.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one check, and what jobs ask of it. A {@code require} method returns or throws a {@link
 * Refusal}. Callers ask before they look anything up, so a denial never tells what exists.
 */
public final class Access {
  /** For a service without authentication: anyone may do anything. */
  public static final Access OPEN = new Access(null, Hierarchy.FLAT.organization());

  private final @Nullable Policy policy;
  private final Resource.Organization organization;

  private Access(@Nullable Policy policy, Resource.Organization organization) {
    this.policy = policy;
    this.organization = organization;
  }

  public static Access of(Hierarchy hierarchy, List<Binding> bindings) {
    return new Access(new Policy(hierarchy, bindings), hierarchy.organization());
  }

  public boolean allows(Principal by, Permission permission, Resource on) {
    return policy == null || policy.grants(by, permission, on);
  }

  public void require(Principal by, Permission permission, Resource on) {
    if (!allows(by, permission, on)) {
      throw denied(
          "%s: User %s does not have %s permission."
              .formatted(on.path(), by.name(), permission.id()));
    }
  }

  public void requireOnOrganization(Principal by, Permission permission) {
    require(by, permission, organization);
  }

  /** Before a job is looked up: the caller has the permission, or might be the job's creator. */
  public void requireUnlessCreator(Principal by, Permission permission, ProjectId project) {
    if (!allows(by, Permission.JOBS_CREATE, project)) {
      require(by, permission, project);
    }
  }

  /** Once it is found: the caller has the permission, or created the job and still could. */
  public void requireUnlessCreator(Principal by, Permission permission, Job job) {
    if (job.creator().equals(by)) {
      requireUnlessCreator(by, permission, job.project());
    } else {
      require(by, permission, job.project());
    }
  }

  /**
   * For what no role allows.
   *
   * @param action such as "read its rows"
   */
  public void requireCreator(Principal by, Job job, String action) {
    if (policy != null && !job.creator().equals(by)) {
      throw denied(
          "Job %s: only its creator may %s, and %s did not create it."
              .formatted(job.request().qualifiedId(), action, by.name()));
    }
  }

  public void requireToList(Principal by, JobFilter filter) {
    boolean own = by.equals(filter.creator());
    require(by, own ? Permission.JOBS_LIST : Permission.JOBS_LIST_ALL, filter.project());
  }

  public boolean showsPool(Principal by, PoolId pool) {
    return allows(by, Permission.JOBS_LIST_ALL, pool.project());
  }

  /** The catalogue decides whose assignments the command would touch. */
  public void requireToAdminister(Principal by, Command.Admin command, Catalog catalog) {
    if (policy != null) {
      new AdminCheck(this, by, catalog).require(command);
    }
  }

  /** The catalogue with each read checked. */
  public Catalog guard(Principal by, Catalog catalog) {
    return new GuardedCatalog(this, by, catalog);
  }

  private static Refusal denied(String why) {
    return new Refusal(Refusal.Kind.ACCESS_DENIED, "Access Denied: " + why);
  }
}

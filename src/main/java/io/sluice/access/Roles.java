package io.sluice.access;

import static io.sluice.access.Permission.ASSIGNMENTS_CREATE;
import static io.sluice.access.Permission.ASSIGNMENTS_DELETE;
import static io.sluice.access.Permission.ASSIGNMENTS_LIST;
import static io.sluice.access.Permission.ASSIGNMENTS_SEARCH;
import static io.sluice.access.Permission.CONFIG_GET;
import static io.sluice.access.Permission.CONFIG_UPDATE;
import static io.sluice.access.Permission.JOBS_CREATE;
import static io.sluice.access.Permission.JOBS_GET;
import static io.sluice.access.Permission.JOBS_LIST;
import static io.sluice.access.Permission.JOBS_LIST_ALL;
import static io.sluice.access.Permission.JOBS_UPDATE;
import static io.sluice.access.Permission.METRICS_READ;
import static io.sluice.access.Permission.RESERVATIONS_CREATE;
import static io.sluice.access.Permission.RESERVATIONS_DELETE;
import static io.sluice.access.Permission.RESERVATIONS_GET;
import static io.sluice.access.Permission.RESERVATIONS_LIST;
import static io.sluice.access.Permission.RESERVATIONS_UPDATE;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Google's predefined roles, as far as Sluice checks their permissions. */
public final class Roles {
  private static final Set<Permission> LISTER =
      Set.of(RESERVATIONS_GET, RESERVATIONS_LIST, ASSIGNMENTS_LIST, ASSIGNMENTS_SEARCH, JOBS_LIST);
  private static final Set<Permission> VIEWER = plus(LISTER, JOBS_GET, JOBS_LIST_ALL);
  private static final Set<Permission> EDITOR =
      plus(
          VIEWER,
          RESERVATIONS_CREATE,
          RESERVATIONS_UPDATE,
          RESERVATIONS_DELETE,
          ASSIGNMENTS_CREATE,
          ASSIGNMENTS_DELETE);

  public static final Map<String, Set<Permission>> PREDEFINED =
      Map.of(
          "roles/bigquery.admin", plus(EDITOR, JOBS_CREATE, JOBS_UPDATE, CONFIG_GET, CONFIG_UPDATE),
          // What sets it apart from the editor in BigQuery, IAM on a reservation, is not here.
          "roles/bigquery.resourceAdmin", EDITOR,
          "roles/bigquery.resourceEditor", EDITOR,
          "roles/bigquery.resourceViewer", VIEWER,
          "roles/bigquery.user", plus(LISTER, JOBS_CREATE, CONFIG_GET),
          "roles/bigquery.jobUser", Set.of(JOBS_CREATE, CONFIG_GET),
          "roles/monitoring.viewer", Set.of(METRICS_READ));

  private Roles() {}

  private static Set<Permission> plus(Set<Permission> base, Permission... more) {
    Set<Permission> all = EnumSet.copyOf(base);
    all.addAll(List.of(more));
    return Set.copyOf(all);
  }
}

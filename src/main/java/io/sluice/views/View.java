package io.sluice.views;

import io.sluice.access.Permission;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What a view's name stands for: which rows, and whose. */
record View(Kind kind, Reach reach) {
  /** Each is defined by the resource of its name. */
  enum Kind {
    JOBS,
    JOBS_TIMELINE,
    RESERVATIONS,
    RESERVATIONS_TIMELINE,
    RESERVATION_CHANGES,
    ASSIGNMENTS,
    ASSIGNMENT_CHANGES,
    PROJECT_OPTIONS,
    ORGANIZATION_OPTIONS,
    EFFECTIVE_PROJECT_OPTIONS;

    boolean showsJobs() {
      return this == JOBS || this == JOBS_TIMELINE;
    }
  }

  /** How far from the project in its path a view looks. */
  enum Reach {
    USER,
    PROJECT,
    FOLDER,
    ORGANIZATION
  }

  private static final Map<String, View> BY_NAME = new HashMap<>();

  static {
    for (Kind kind : Kind.values()) {
      Reach own = kind == Kind.ORGANIZATION_OPTIONS ? Reach.ORGANIZATION : Reach.PROJECT;
      BY_NAME.put(kind.name(), new View(kind, own));
      for (Reach reach : Reach.values()) {
        if (kind.showsJobs() || reach == own) {
          BY_NAME.put(kind + "_BY_" + reach, new View(kind, reach));
        }
      }
    }
  }

  /** What reading the view takes, on the resource that it shows. */
  Permission permission() {
    return switch (kind) {
      case JOBS, JOBS_TIMELINE ->
          reach == Reach.USER ? Permission.JOBS_LIST : Permission.JOBS_LIST_ALL;
      case RESERVATIONS, RESERVATIONS_TIMELINE, RESERVATION_CHANGES -> Permission.RESERVATIONS_LIST;
      case ASSIGNMENTS, ASSIGNMENT_CHANGES -> Permission.ASSIGNMENTS_LIST;
      case PROJECT_OPTIONS, ORGANIZATION_OPTIONS, EFFECTIVE_PROJECT_OPTIONS ->
          Permission.CONFIG_GET;
    };
  }

  static Optional<View> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name.toUpperCase(Locale.ROOT)));
  }
}

package io.sluice.http.reservations;

import io.sluice.http.wire.Request;
import io.sluice.model.AssignmentId;
import io.sluice.model.Location;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Google's resource names, such as {@code projects/admin/locations/US/reservations/prod}. */
final class ResourceNames {
  static final String LOCATION_PATH = "/v1/projects/{project}/locations/{location}";
  static final String RESERVATION_PATH = LOCATION_PATH + "/reservations/{reservation}";

  /** In place of an id: all of them. */
  static final String ANY = "-";

  private static final Pattern RESERVATION =
      Pattern.compile("projects/([^/]+)/locations/([^/]+)/reservations/([^/]+)");

  private ResourceNames() {}

  static Location location(Request request) {
    return new Location(request.variable("location"));
  }

  static RegionalProject admin(Request request) {
    return new RegionalProject(request.project(), location(request));
  }

  static ReservationId reservation(Request request) {
    return new ReservationId(request.project(), location(request), request.variable("reservation"));
  }

  static AssignmentId assignment(Request request) {
    return new AssignmentId(reservation(request), request.variable("assignment"));
  }

  static ReservationId parseReservation(String field, String name) {
    Matcher parts = RESERVATION.matcher(name);
    if (!parts.matches()) {
      throw Refusal.invalid(
          "Invalid %s %s: it must look like projects/ADMIN/locations/US/reservations/NAME."
              .formatted(field, Refusal.quote(name)));
    }
    return new ReservationId(
        new ProjectId(parts.group(1)), new Location(parts.group(2)), parts.group(3));
  }

  static String of(ProjectId project, Location location) {
    return project.path() + "/locations/" + location;
  }

  static String of(ReservationId id) {
    return of(id.project(), id.location()) + "/reservations/" + id.name();
  }

  static String of(AssignmentId id) {
    return of(id.reservation()) + "/assignments/" + id.name();
  }
}

package io.sluice.http.reservations;

import io.sluice.http.wire.Answer;
import io.sluice.http.wire.Paging;
import io.sluice.http.wire.Reply;
import io.sluice.http.wire.Request;
import io.sluice.http.wire.Route;
import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.Refusal;
import io.sluice.model.RegionalProject;
import io.sluice.model.Reservation;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationPatch;
import io.sluice.model.ReservationSettings;
import io.sluice.service.Admission;
import java.util.List;
import java.util.function.Function;

/** Creates, reads, changes and deletes reservations. */
public final class ReservationApi {
  private static final String RESERVATIONS = ResourceNames.LOCATION_PATH + "/reservations";

  private final Admission admission;

  public ReservationApi(Admission admission) {
    this.admission = admission;
  }

  public List<Route> routes() {
    return List.of(
        Route.get(RESERVATIONS, this::list),
        Route.post(RESERVATIONS, this::create),
        Route.get(ResourceNames.RESERVATION_PATH, this::get),
        Route.patch(ResourceNames.RESERVATION_PATH, this::update),
        Route.delete(ResourceNames.RESERVATION_PATH, this::delete),
        Route.get(ResourceNames.LOCATION_PATH + "/biReservation", ReservationApi::biReservation));
  }

  private Answer<?> create(Request request) {
    ReservationId id =
        new ReservationId(
            request.project(),
            ResourceNames.location(request),
            request.query().requiredText("reservationId"));
    ReservationSettings settings =
        ReservationJson.read(request.body()).applyTo(ReservationSettings.DEFAULTS);
    return change(request, new Command.CreateReservation(id, settings));
  }

  private Answer<?> get(Request request) {
    ReservationId id = ResourceNames.reservation(request);
    return Answer.of(
        admission.catalog(request.caller(), catalog -> catalog.reservation(id)),
        found ->
            Reply.json(
                found.orElseThrow(() -> Refusal.notFound("Reservation " + id)),
                ReservationJson::write));
  }

  private Answer<?> list(Request request) {
    RegionalProject admin = ResourceNames.admin(request);
    Paging page = Paging.of(request.query());
    Function<Reservation, String> key = reservation -> reservation.id().name();
    return Answer.large(
        admission.catalog(request.caller(), catalog -> catalog.reservations(admin)),
        all -> page.reply("reservations", page.remaining(all, key), key, ReservationJson::write));
  }

  private Answer<?> update(Request request) {
    ReservationId id = ResourceNames.reservation(request);
    ReservationPatch patch =
        UpdateMask.parse(request.query().all("updateMask"))
            .select(ReservationJson.read(request.body()));
    return change(request, new Command.UpdateReservation(id, patch));
  }

  private Answer<?> delete(Request request) {
    Command.Admin delete =
        new Command.DeleteReservation(
            ResourceNames.reservation(request), request.query().flag("force"));
    return Answer.of(
        admission.administer(request.caller(), delete), changes -> Reply.json(empty -> {}));
  }

  // There is no BI Engine here, but bq asks for its size before it lists reservations.
  private static Answer<?> biReservation(Request request) {
    String name =
        ResourceNames.of(request.project(), ResourceNames.location(request)) + "/biReservation";
    return Answer.now(Reply.json(out -> out.text("name", name)));
  }

  private Answer<?> change(Request request, Command.Admin command) {
    return Answer.of(
        admission.administer(request.caller(), command),
        changes -> {
          var last = (Event.ReservationChanged) changes.getLast();
          return Reply.json(last.reservation(), ReservationJson::write);
        });
  }
}

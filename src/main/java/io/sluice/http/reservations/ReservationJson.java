package io.sluice.http.reservations;

import io.sluice.http.wire.Fields;
import io.sluice.http.wire.JsonWriter;
import io.sluice.model.Edition;
import io.sluice.model.Reservation;
import io.sluice.model.ReservationPatch;
import io.sluice.model.ReservationSettings;
import java.time.Instant;

/** A reservation in the JSON of Google's API. */
final class ReservationJson {
  private ReservationJson() {}

  /** The settings that a body holds. */
  static ReservationPatch read(Fields sent) {
    Fields body = sent.inAnySpelling();
    Unsupported.refuse(body, Unsupported.OF_RESERVATION);
    return new ReservationPatch(
        body.integer("slotCapacity").orElse(null),
        body.object("autoscale").flatMap(autoscale -> autoscale.integer("maxSlots")).orElse(null),
        body.integer("concurrency").orElse(null),
        body.flag("ignoreIdleSlots").orElse(null),
        body.constant("edition", Edition.class, ReservationJson::protoNumber).orElse(null),
        body.labels().orElse(null));
  }

  /** Leaves out zero values and writes 64-bit numbers as strings, as Google does. */
  static void write(JsonWriter out, Reservation reservation) {
    ReservationSettings settings = reservation.settings();
    out.text("name", ResourceNames.of(reservation.id()));
    writeUnlessZero(out, "slotCapacity", settings.slotCapacity());
    if (settings.autoscaleMaxSlots() != 0) {
      out.object(
          "autoscale", inner -> writeUnlessZero(inner, "maxSlots", settings.autoscaleMaxSlots()));
    }
    writeUnlessZero(out, "concurrency", settings.targetJobConcurrency());
    if (settings.ignoreIdleSlots()) {
      out.flag("ignoreIdleSlots", true);
    }
    out.text("edition", settings.edition().name());
    if (!settings.labels().entries().isEmpty()) {
      out.object("labels", inner -> settings.labels().entries().forEach(inner::text));
    }
    out.text("creationTime", Instant.ofEpochMilli(reservation.createdAt()).toString());
    out.text("updateTime", Instant.ofEpochMilli(reservation.updatedAt()).toString());
  }

  private static void writeUnlessZero(JsonWriter out, String name, long value) {
    if (value != 0) {
      out.int64(name, value);
    }
  }

  private static int protoNumber(Edition edition) {
    return switch (edition) {
      case STANDARD -> 1;
      case ENTERPRISE -> 2;
      case ENTERPRISE_PLUS -> 3;
    };
  }
}

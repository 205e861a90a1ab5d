package io.sluice.http.reservations;

import io.sluice.http.wire.Fields;
import java.util.List;

/**
 * Fields of Google's API that promise something which Sluice does not do. Ignoring one would admit
 * jobs otherwise than its sender expects, so only its zero value is accepted.
 *
 * @param instead what to do about it
 */
record Unsupported(String field, String instead) {
  private static final String USE_AUTOSCALE =
      "size the reservation with slotCapacity, autoscale.maxSlots and ignoreIdleSlots";
  private static final String NO_FAILOVER = "a reservation is in one location and has no replica";
  private static final String NEAREST_WINS = "a job follows the assignment nearest to its project";
  private static final Unsupported SCHEDULING_POLICY =
      new Unsupported(
          "schedulingPolicy",
          "projects share a reservation equally, and its concurrency caps them together");

  static final List<Unsupported> OF_RESERVATION =
      List.of(
          // Not Google's fields, but their names in bq, the DDL and our configuration file.
          new Unsupported("targetJobConcurrency", "this API calls it concurrency"),
          new Unsupported("autoscaleMaxSlots", "this API calls it autoscale.maxSlots"),
          new Unsupported("maxSlots", USE_AUTOSCALE),
          new Unsupported("scalingMode", USE_AUTOSCALE),
          SCHEDULING_POLICY,
          new Unsupported(
              "reservationGroup",
              "idle slots are shared within an admin project, location and edition"),
          new Unsupported("secondaryLocation", NO_FAILOVER),
          new Unsupported("multiRegionAuxiliary", NO_FAILOVER));

  static final List<Unsupported> OF_ASSIGNMENT =
      List.of(
          new Unsupported("principal", NEAREST_WINS),
          new Unsupported("precedence", NEAREST_WINS),
          new Unsupported("condition", NEAREST_WINS),
          SCHEDULING_POLICY);

  static void refuse(Fields body, List<Unsupported> fields) {
    fields.forEach(each -> body.refuseIfSet(each.field(), each.instead()));
  }
}

package io.sluice.model;

/**
 * What a user chooses for a reservation.
 *
 * @param slotCapacity the baseline, which is lent while unused
 * @param autoscaleMaxSlots slots on top of the baseline, which are never lent
 * @param targetJobConcurrency an upper bound on running jobs; 0 leaves concurrency dynamic
 * @param ignoreIdleSlots stops borrowing, not lending
 */
public record ReservationSettings(
    long slotCapacity,
    long autoscaleMaxSlots,
    long targetJobConcurrency,
    boolean ignoreIdleSlots,
    Edition edition,
    Labels labels) {
  /** The most slots or jobs that one setting may name. */
  public static final int LARGEST = 10_000_000;

  public static final ReservationSettings DEFAULTS =
      new ReservationSettings(0, 0, 0, false, Edition.ENTERPRISE, Labels.NONE);

  public ReservationSettings {
    Checks.inRange("slot capacity", slotCapacity, 0, LARGEST);
    Checks.inRange("autoscale max slots", autoscaleMaxSlots, 0, LARGEST);
    Checks.inRange("target job concurrency", targetJobConcurrency, 0, LARGEST);
    if (edition == Edition.STANDARD && targetJobConcurrency != 0) {
      throw Refusal.invalid(
          "A STANDARD reservation cannot have a target job concurrency: "
              + "use the ENTERPRISE or ENTERPRISE_PLUS edition.");
    }
  }
}

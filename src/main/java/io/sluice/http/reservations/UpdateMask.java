package io.sluice.http.reservations;

import io.sluice.http.wire.Spelling;
import io.sluice.model.Refusal;
import io.sluice.model.ReservationPatch;
import io.sluice.model.ReservationSettings;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which settings of a reservation an update touches. One that is named and missing from the body is
 * reset, which is how Terraform sets a zero. With no mask, those in the body change.
 */
record UpdateMask(List<String> paths) {
  private static final String ALL = "*";
  private static final List<String> SETTINGS =
      List.of(
          "slotCapacity",
          "autoscale",
          "autoscale.maxSlots",
          "concurrency",
          "ignoreIdleSlots",
          "edition",
          "labels");
  private static final List<String> READ_ONLY =
      List.of("name", "creationTime", "updateTime", "autoscale.currentSlots");

  /** Skips empty entries: bq ends its mask with a comma. */
  static UpdateMask parse(List<String> masks) {
    return new UpdateMask(
        masks.stream()
            .flatMap(mask -> Stream.of(mask.split(",")))
            .map(String::strip)
            .filter(path -> !path.isEmpty())
            .map(UpdateMask::known)
            .toList());
  }

  ReservationPatch select(ReservationPatch body) {
    if (paths.isEmpty()) {
      return body;
    }
    ReservationSettings reset = ReservationSettings.DEFAULTS;
    return new ReservationPatch(
        pick(body.slotCapacity(), reset.slotCapacity(), "slotCapacity"),
        pick(body.autoscaleMaxSlots(), reset.autoscaleMaxSlots(), "autoscale.maxSlots"),
        pick(body.targetJobConcurrency(), reset.targetJobConcurrency(), "concurrency"),
        pick(body.ignoreIdleSlots(), reset.ignoreIdleSlots(), "ignoreIdleSlots"),
        pick(body.edition(), reset.edition(), "edition"),
        pick(body.labels(), reset.labels(), "labels"));
  }

  private <T> @Nullable T pick(@Nullable T sent, T reset, String setting) {
    boolean named =
        paths.stream()
            .anyMatch(
                path -> path.equals(ALL) || path.equals(setting) || setting.startsWith(path + "."));
    return named ? Objects.requireNonNullElse(sent, reset) : null;
  }

  // An unsupported field may be named, since the body can only hold its zero value.
  private static String known(String path) {
    String top = path.split("\\.", 2)[0];
    if (path.equals(ALL)
        || Unsupported.OF_RESERVATION.stream().anyMatch(each -> Spelling.same(top, each.field()))) {
      return path;
    }
    return Stream.concat(SETTINGS.stream(), READ_ONLY.stream())
        .filter(name -> Spelling.same(path, name))
        .findFirst()
        .orElseThrow(() ->
            Refusal.invalid(
                "Invalid updateMask path %s: the paths are %s."
                    .formatted(Refusal.quote(path), String.join(", ", SETTINGS))));
  }
}

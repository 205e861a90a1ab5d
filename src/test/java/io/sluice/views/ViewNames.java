package io.sluice.views;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** For tests that must cover every view. */
public final class ViewNames {
  private ViewNames() {}

  public static List<String> all() {
    List<String> names = new ArrayList<>();
    for (View.Kind kind : View.Kind.values()) {
      names.add(kind.name());
      Stream.of(View.Reach.values()).forEach(reach -> names.add(kind + "_BY_" + reach));
    }
    return names.stream().filter(name -> View.named(name).isPresent()).toList();
  }
}

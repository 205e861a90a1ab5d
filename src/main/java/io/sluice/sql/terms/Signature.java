package io.sluice.sql.terms;

import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One line of the function table: which arguments it takes, and what it makes of them. */
public final class Signature {
  /** Arguments that fit, with the types that they become. */
  public record Match(Signature signature, List<SqlType> types, SqlType result, int cost) {}

  private sealed interface Slot {}

  private record Fixed(SqlType type) implements Slot {}

  /** {@code T}, or with {@code ordered} {@code S}: one type that all such arguments share. */
  private record Shared(boolean ordered, boolean inArray) implements Slot {}

  private record Part(Set<DatePart> allowed) implements Slot {}

  private record Zone() implements Slot {}

  private record Any() implements Slot {}

  /** Null if {@link ComputedFunctions} writes the SQL. */
  public final @Nullable Template template;

  private final String text;
  private final List<Slot> slots;
  private final boolean variadic;
  private final Slot result;

  Signature(String parameters, String result, @Nullable Template template) {
    this.text = parameters;
    this.variadic = parameters.endsWith("...");
    this.slots =
        Stream.of(parameters.replace("...", "").split(", "))
            .filter(slot -> !slot.isEmpty())
            .map(Signature::slot)
            .toList();
    this.result = slot(result);
    this.template = template;
  }

  private static Slot slot(String text) {
    return switch (text) {
      case "T", "S", "ARRAY<T>", "ARRAY<S>" -> new Shared(text.contains("S"), text.length() > 1);
      case "ZONE" -> new Zone();
      case "ANY" -> new Any();
      default -> {
        if (text.startsWith("{")) {
          yield new Part(DatePart.setOf(text.substring(1, text.length() - 1)));
        }
        Scalar scalar = Scalar.valueOf(text.replaceAll("ARRAY<|>", ""));
        yield new Fixed(text.endsWith(">") ? new SqlType.Array(scalar) : scalar);
      }
    };
  }

  public boolean takesPartAt(int index) {
    return index < slots.size() && slots.get(index) instanceof Part;
  }

  public boolean takesZoneAt(int index) {
    return slotAt(index) instanceof Zone;
  }

  public boolean has(String hole) {
    return template != null && template.has(hole);
  }

  /** The last hole of a variadic template takes all the remaining arguments, with commas. */
  List<String> pack(List<Term> arguments) {
    List<String> packed = new ArrayList<>();
    for (int i = 0; i < slots.size(); i++) {
      int end = variadic && i == slots.size() - 1 ? arguments.size() : i + 1;
      packed.add(Term.join(", ", arguments.subList(i, end)));
    }
    return packed;
  }

  @Nullable Match match(List<Term> arguments) {
    if (variadic ? arguments.size() < slots.size() : arguments.size() != slots.size()) {
      return null;
    }
    // An integer or a float literal becomes NUMERIC only beside a NUMERIC.
    if (slots.contains(new Fixed(Scalar.NUMERIC))
        && arguments.stream().noneMatch(argument -> argument.type == Scalar.NUMERIC)) {
      return null;
    }
    SqlType shared = shared(arguments);
    if (shared == null || asksDateForTime(arguments)) {
      return null;
    }
    List<SqlType> types = new ArrayList<>();
    int cost = 0;
    for (int i = 0; i < arguments.size(); i++) {
      Term argument = arguments.get(i);
      Slot slot = slotAt(i);
      SqlType type =
          slot instanceof Part || slot instanceof Any ? argument.type : type(slot, shared);
      boolean isPart = argument.form == Term.Form.DATE_PART;
      boolean fits =
          slot instanceof Part part
              ? isPart && part.allowed.contains(DatePart.of(argument))
              : !isPart;
      int step = Coercions.cost(argument, type);
      if (!fits || step == Coercions.NEVER) {
        return null;
      }
      types.add(type);
      cost += step;
    }
    return new Match(this, types, type(result, shared), cost);
  }

  /** A DATE can become a DATETIME, but not so as to have its hour taken. */
  private boolean asksDateForTime(List<Term> arguments) {
    return arguments.stream()
            .anyMatch(a -> a.form == Term.Form.DATE_PART && DatePart.of(a).isOfTime())
        && arguments.get(0).type == Scalar.DATE
        && !slotAt(1).equals(slotAt(0));
  }

  private Slot slotAt(int index) {
    return slots.get(Math.min(index, slots.size() - 1));
  }

  private @Nullable SqlType shared(List<Term> arguments) {
    List<Term> sharing = new ArrayList<>();
    boolean ordered = false;
    boolean inArray = result instanceof Shared slot && slot.inArray;
    for (int i = 0; i < arguments.size(); i++) {
      if (slotAt(i) instanceof Shared slot) {
        ordered |= slot.ordered;
        inArray |= slot.inArray;
        sharing.addAll(
            slot.inArray ? Coercions.elements(arguments.get(i)) : List.of(arguments.get(i)));
      }
    }
    SqlType type = Coercions.supertype(sharing);
    boolean unfit =
        type == null
            || (ordered && !Types.isOrdered(type))
            || (inArray && type instanceof SqlType.Array);
    return unfit ? null : type;
  }

  private static SqlType type(Slot slot, SqlType shared) {
    if (slot instanceof Shared generic) {
      return generic.inArray ? Types.arrayOf(shared) : shared;
    }
    return slot instanceof Fixed fixed ? fixed.type : Scalar.STRING;
  }

  @Override
  public String toString() {
    String shown = "(" + text.replaceAll("\\bS\\b", "T") + ")";
    for (Slot slot : slots) {
      if (slot instanceof Shared shared) {
        return shown + " where T is any one type" + (shared.ordered ? " with an order" : "");
      }
    }
    return shown;
  }
}

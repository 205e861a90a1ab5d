package io.sluice.sql.terms;

import static java.util.Objects.requireNonNull;

import io.sluice.sql.syntax.Mistake;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Picks the signature that fits a call best, and fills in its template. */
public final class Functions {
  private Functions() {}

  public static Term call(String name, List<Term> arguments) {
    Signature.Match match = resolve(name, arguments);
    return apply(match, coerce(match, arguments), Map.of());
  }

  public static Signature.Match resolve(String name, List<Term> arguments) {
    List<Signature> signatures = FunctionTable.signatures(name);
    Signature.Match best = null;
    for (Signature signature : signatures) {
      Signature.Match match = signature.match(arguments);
      if (match != null && (best == null || match.cost() < best.cost())) {
        best = match;
      }
    }
    if (best == null) {
      String given =
          arguments.stream()
              .limit(10)
              .map(a -> a.form == Term.Form.DATE_PART ? a.text : a.type.toString())
              .collect(Collectors.joining(", "));
      String supported =
          signatures.stream()
              .filter(signature -> !signature.has("refused"))
              .map(Signature::toString)
              .distinct()
              .collect(Collectors.joining("; "));
      throw new Mistake(
          "No matching signature for %s for argument types: (%s). Supported here: %s"
              .formatted(name, given, supported));
    }
    if (best.signature().has("refused")) {
      throw Mistake.unsupported(name + " of a " + best.result());
    }
    return best;
  }

  public static List<Term> coerce(Signature.Match match, List<Term> arguments) {
    return IntStream.range(0, arguments.size())
        .mapToObj(i -> Coercions.coerce(arguments.get(i), match.types().get(i)))
        .toList();
  }

  /** The arguments have the match's types already. */
  public static Term apply(Signature.Match match, List<Term> arguments, Map<String, String> holes) {
    Signature signature = match.signature();
    Map<String, String> named = new HashMap<>(holes);
    for (Term argument : arguments) {
      if (argument.form == Term.Form.DATE_PART) {
        named.put("micros", DatePart.of(argument).micros() + "::BIGINT");
      }
    }
    String sql = requireNonNull(signature.template).fill(signature.pack(arguments), named);
    return Term.of(sql, match.result(), arguments);
  }

  /** Turns a failure of the call into NULL, but not a failure of its arguments. */
  public static Term safely(List<Term> arguments, Function<List<Term>, Term> call) {
    return Term.let(
        arguments,
        values -> {
          Term result = call.apply(values);
          return Term.of("TRY(" + result.sql + ")", result.type, List.of(result));
        });
  }
}

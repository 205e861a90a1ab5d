package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.QueryParser;
import io.sluice.sql.syntax.Tokens;
import io.sluice.sql.syntax.TypeParser;
import io.sluice.sql.terms.Coercions;
import io.sluice.sql.terms.FunctionTable;
import io.sluice.sql.terms.Term;
import io.sluice.sql.terms.Term.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A script's {@code CREATE TEMP FUNCTION}. Each call is replaced by the body. */
record TempFunction(String name, List<Parameter> parameters, @Nullable SqlType result, Expr body) {
  /** The type is null for {@code ANY TYPE}. */
  record Parameter(String name, @Nullable SqlType type) {}

  /** Reads from the function's name on. */
  static TempFunction read(Tokens tokens, QueryParser parser) {
    TypeParser types = new TypeParser(tokens);
    int at = tokens.offset();
    String name = tokens.name().toUpperCase(Locale.ROOT);
    if (!FunctionTable.signatures(name).isEmpty()) {
      throw Mistake.unsupported(at, "Redefining the function " + name);
    }
    List<Parameter> parameters =
        tokens.between(
            "(",
            () -> new Parameter(tokens.name(), tokens.accept("ANY", "TYPE") ? null : types.type()),
            ")");
    SqlType result = tokens.accept("RETURNS") ? types.type() : null;
    tokens.refuse("A function in another language", "LANGUAGE");
    tokens.expect("AS");
    return new TempFunction(name, parameters, result, tokens.parenthesized(parser::expression));
  }

  Term call(Expr.Call call, Scope scope, ExpressionTranslator expressions, Analysis analysis) {
    if (call.arguments().size() != parameters.size()
        || call.safe()
        || call.window() != null
        || !call.modifiers().equals(Expr.Modifiers.NONE)) {
      throw new Mistake("%s takes %s arguments and no modifier".formatted(name, parameters.size()));
    }
    // This also ends a function that calls itself.
    analysis.countRelation();
    int volatileCalls = analysis.volatileCalls;
    List<Term> arguments = expressions.terms(call.arguments(), scope);
    if (analysis.volatileCalls > volatileCalls) {
      throw Mistake.unsupported("A random argument of " + name);
    }
    List<Namespace.Named> names = new ArrayList<>();
    for (Parameter parameter : parameters) {
      Term given = arguments.get(names.size());
      Term value = parameter.type == null ? given : Coercions.coerce(given, parameter.type);
      names.add(new Namespace.Named(parameter.name, () -> value));
    }
    Term value =
        expressions.term(
            body,
            Scope.ROOT.inSelect(scope.select(), Map.of()).with(new Namespace(names, Map.of())));
    if (arguments.stream().noneMatch(a -> a.has(Trait.AGGREGATE) || a.has(Trait.ANALYTIC))) {
      value.perRow("the body of " + name);
    }
    Term typed = result == null ? value : Coercions.coerce(value, result);
    return typed.fixed();
  }
}

package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.sql.syntax.Identifiers;
import io.sluice.sql.syntax.Limits;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.syntax.QueryParser;
import io.sluice.sql.syntax.Tokens;
import io.sluice.sql.syntax.TypeParser;
import io.sluice.sql.terms.Coercions;
import io.sluice.sql.terms.Composites;
import io.sluice.sql.terms.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Statements that define variables and functions, and then one query. A variable stands for the
 * expression that it was given, so the whole script becomes a single SELECT.
 */
final class Script {
  private final Tokens tokens;
  private final QueryParser parser;
  private final QueryTranslator queries;
  private final Map<String, Term> variables = new LinkedHashMap<>();
  private int openBlocks;

  Script(Tokens tokens, QueryTranslator queries) {
    this.tokens = tokens;
    this.parser = new QueryParser(tokens);
    this.queries = queries;
  }

  /** Reads the whole text, and returns its query. */
  Query read() {
    while (true) {
      tokens.refuse("A transaction", "BEGIN", "TRANSACTION");
      if (tokens.accept("BEGIN")) {
        openBlocks++;
      } else if (tokens.accept("DECLARE")) {
        declare();
      } else if (acceptFunction()) {
        TempFunction function = TempFunction.read(tokens, parser);
        queries.analysis.functions.put(function.name(), function);
        tokens.expect(";");
      } else if (tokens.accept("SET")) {
        set();
      } else {
        break;
      }
    }
    Query query = parser.statement();
    for (; openBlocks > 0; openBlocks--) {
      tokens.expect(";");
      requireNoStatement(!tokens.at("END") && !tokens.atEnd());
      tokens.expect("END");
    }
    requireNoStatement(tokens.accept(";") && !tokens.atEnd());
    if (!tokens.atEnd()) {
      throw tokens.expected("end of statement");
    }
    return query;
  }

  /** The variables so far, which any column of the same name hides. */
  Scope scope() {
    List<Namespace.Named> names = new ArrayList<>();
    variables.forEach((name, value) -> names.add(new Namespace.Named(name, () -> value)));
    return Scope.ROOT.with(new Namespace(names, Map.of()));
  }

  private void requireNoStatement(boolean follows) {
    if (follows) {
      throw Mistake.unsupported(tokens.offset(), "A script of several statements");
    }
  }

  private boolean acceptFunction() {
    return Stream.of("TEMP", "TEMPORARY")
        .anyMatch(word ->
            tokens.accept("CREATE", word, "FUNCTION")
                || tokens.accept("CREATE", "OR", "REPLACE", word, "FUNCTION"));
  }

  private void declare() {
    int at = tokens.offset();
    List<String> names = tokens.commaSeparated(tokens::name);
    SqlType type = tokens.at("DEFAULT") ? null : new TypeParser(tokens).type();
    Term given = tokens.accept("DEFAULT") ? value() : Term.NULL;
    Term value = Mistake.locating(at, () -> stored(given, type == null ? given.type : type));
    for (String name : names) {
      if (variables.put(Identifiers.key(name), value) != null) {
        throw new Mistake(at, "Variable " + name + " is declared twice");
      }
    }
    Limits.require(variables.size(), Limits.VARIABLES, "variables");
    tokens.expect(";");
  }

  private void set() {
    int at = tokens.offset();
    tokens.refuse("The system variable @@" + tokens.peek(1).text(), "@@");
    boolean tuple = tokens.at("(");
    List<String> names = tuple ? tokens.between("(", tokens::name, ")") : List.of(tokens.name());
    tokens.expect("=");
    List<Term> values = tuple ? Composites.fields(value()) : List.of(value());
    if (values.size() != names.size()) {
      throw new Mistake(at, "SET needs a STRUCT with one field for each variable");
    }
    for (int i = 0; i < names.size(); i++) {
      Term before = variables.get(Identifiers.key(names.get(i)));
      if (before == null) {
        throw new Mistake(at, "Undeclared variable: " + names.get(i));
      }
      Term given = values.get(i);
      variables.put(
          Identifiers.key(names.get(i)), Mistake.locating(at, () -> stored(given, before.type)));
    }
    tokens.expect(";");
  }

  private Term value() {
    queries.analysis.countRelation();
    int at = tokens.offset();
    int before = queries.analysis.volatileCalls;
    Term value = queries.expressions.perRow(parser.expression(), scope(), "a variable");
    if (queries.analysis.volatileCalls > before) {
      throw Mistake.unsupported(at, "A variable with a random value");
    }
    return value;
  }

  /** A scalar constant stays known, since a time zone, a pattern or a format has to be. */
  private static Term stored(Term value, SqlType type) {
    Term typed = Coercions.coerce(value, type);
    return typed.form == Term.Form.NULL ? Term.nullOf(type) : typed;
  }
}

package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Types;
import io.sluice.sql.terms.Casts;
import io.sluice.sql.terms.Coercions;
import io.sluice.sql.terms.Composites;
import io.sluice.sql.terms.DatePart;
import io.sluice.sql.terms.Functions;
import io.sluice.sql.terms.Literals;
import io.sluice.sql.terms.Template;
import io.sluice.sql.terms.Term;
import io.sluice.sql.terms.Term.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Translates expressions. */
final class ExpressionTranslator {
  private final Analysis analysis;
  private final QueryTranslator queries;
  private final Calls calls;

  ExpressionTranslator(Analysis analysis, QueryTranslator queries) {
    this.analysis = analysis;
    this.queries = queries;
    this.calls = new Calls(analysis, this);
  }

  Term term(Expr expr, Scope scope) {
    try {
      return analysis.descend(expr, () -> translate(expr, scope));
    } catch (Mistake mistake) {
      throw mistake.orAt(expr.at());
    }
  }

  List<Term> terms(List<Expr> exprs, Scope scope) {
    List<Term> terms = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      terms.add(term(expr, scope));
    }
    return terms;
  }

  Term condition(Expr expr, Scope scope) {
    Term term = term(expr, scope);
    return Mistake.locating(expr.at(), () -> Coercions.coerce(term, Scalar.BOOL));
  }

  Term perRow(Expr expr, Scope scope, String place) {
    Term term = term(expr, scope);
    return Mistake.locating(expr.at(), () -> term.perRow(place));
  }

  /** A literal or parameter that counts rows. */
  Term count(Expr expr, String place) {
    Term term = term(expr, Scope.ROOT);
    Mistake.locating(expr.at(), () -> term.count(place));
    return term;
  }

  private Term translate(Expr expr, Scope scope) {
    return switch (expr) {
      case Expr.Name name -> {
        Term found = scope.find(name.name());
        yield found != null ? found : calls.withoutParentheses(name);
      }
      case Expr.Literal literal -> Literals.of(literal.type(), literal.text());
      case Expr.Operator operator ->
          Operators.apply(operator.symbol(), terms(operator.operands(), scope), analysis);
      case Expr.Call call -> {
        TempFunction defined = analysis.functions.get(call.name());
        yield defined == null ? calls.term(call, scope) : defined.call(call, scope, this, analysis);
      }
      case Expr.Field field -> {
        Term column =
            field.base() instanceof Expr.Name table
                ? scope.column(table.name(), field.name())
                : null;
        yield column != null ? column : Composites.field(term(field.base(), scope), field.name());
      }
      case Expr.Parameter parameter -> analysis.parameters.term(parameter);
      case Expr.Project _ -> CallerValues.project(analysis);
      case Expr.Cast cast -> Casts.cast(term(cast.value(), scope), cast.type(), cast.safe());
      case Expr.Interval interval -> interval(interval, scope);
      case Expr.Case conditional -> conditional(conditional, scope);
      case Expr.Array array -> array(array, scope);
      case Expr.Struct struct -> struct(struct, scope);
      case Expr.Subquery subquery -> subquery(subquery, scope);
      case Expr.InSubquery in -> in(in, scope);
      case Expr.Null _ -> Term.NULL;
    };
  }

  private Term interval(Expr.Interval interval, Scope scope) {
    Term amount = term(interval.amount(), scope);
    if (amount.isKnown() && amount.type == Scalar.STRING) {
      amount = Casts.cast(amount, Scalar.INT64, false);
    }
    return Functions.call("INTERVAL", List.of(amount, DatePart.term(interval.part())));
  }

  private Term array(Expr.Array array, Scope scope) {
    List<Term> elements = terms(array.elements(), scope);
    if (array.type() instanceof SqlType.Array stated) {
      return Composites.array(stated, elements).fixed();
    }
    return Composites.array(
        Types.arrayOf(Coercions.requireSupertype(elements, "Array elements")), elements);
  }

  private Term struct(Expr.Struct struct, Scope scope) {
    List<Term> values = terms(struct.fields().stream().map(Expr.Aliased::value).toList(), scope);
    Term written =
        Composites.struct(struct.fields().stream().map(Expr.Aliased::name).toList(), values);
    SqlType stated = struct.type();
    return stated == null ? written : Coercions.coerce(written, stated).fixed();
  }

  private Term conditional(Expr.Case expr, Scope scope) {
    Expr subjectExpr = expr.subject();
    Term subject = subjectExpr == null ? null : term(subjectExpr, scope);
    List<Term> tests = new ArrayList<>();
    List<Term> written = new ArrayList<>();
    for (Expr.When branch : expr.branches()) {
      tests.add(
          subject == null ? condition(branch.condition(), scope) : term(branch.condition(), scope));
      written.add(term(branch.result(), scope));
    }
    written.add(term(expr.otherwise(), scope));
    List<Term> results = Coercions.unify(written, "The results of CASE");
    if (subject == null) {
      return searched(tests, results);
    }
    List<Term> sides =
        NameCompletion.complete(
            Stream.concat(Stream.of(subject), tests.stream()).toList(), analysis.context.tables());
    return simple(sides.get(0), sides.subList(1, sides.size()), results);
  }

  private Term simple(Term subject, List<Term> tests, List<Term> results) {
    Function<Term, Term> compared =
        value ->
            searched(
                tests.stream()
                    .map(test -> analysis.charge(Comparisons.equal(value, test)))
                    .toList(),
                results);
    boolean fitsInLambda =
        Stream.concat(tests.stream(), results.stream())
            .noneMatch(
                t -> t.has(Trait.SUBQUERY) || t.has(Trait.AGGREGATE) || t.has(Trait.ANALYTIC));
    if (!Template.isRepeatable(subject.sql) && fitsInLambda) {
      return Term.let(List.of(subject), value -> compared.apply(value.get(0)));
    }
    if (subject.has(Trait.VOLATILE)) {
      throw Mistake.unsupported(
          "CASE on a random value with a subquery, aggregate or window in a branch");
    }
    return compared.apply(subject);
  }

  private static Term searched(List<Term> tests, List<Term> results) {
    StringBuilder sql = new StringBuilder("CASE");
    for (int i = 0; i < tests.size(); i++) {
      sql.append(" WHEN ").append(tests.get(i).sql).append(" THEN ").append(results.get(i).sql);
    }
    Term otherwise = results.get(tests.size());
    sql.append(" ELSE ").append(otherwise.sql).append(" END");
    return Term.of(
        sql.toString(), otherwise.type, Stream.concat(tests.stream(), results.stream()).toList());
  }

  private Term subquery(Expr.Subquery subquery, Scope scope) {
    List<Term> references = new ArrayList<>();
    Rows rows = queries.query(subquery.query(), scope.inSubquery(references));
    String sql = "(" + rows.sql() + ")";
    Term term =
        switch (subquery.use()) {
          case EXISTS -> Term.of("(EXISTS " + sql + ")", Scalar.BOOL, references);
          case SCALAR -> Term.of(sql, only(rows), references);
          case ARRAY -> Term.of("ARRAY" + sql, Types.arrayOf(only(rows)), references);
        };
    return ReservationIds.carry(term, List.of(rows.columns().get(0).term())).with(Trait.SUBQUERY);
  }

  private Term in(Expr.InSubquery in, Scope scope) {
    Term value = term(in.value(), scope);
    List<Term> references = new ArrayList<>();
    Rows rows = queries.query(in.query(), scope.inSubquery(references));
    SqlType type =
        Coercions.requireSupertype(List.of(value, Term.nullOf(only(rows))), "The sides of IN");
    NameCompletion names =
        new NameCompletion(List.of(value, rows.columns().get(0).term()), analysis.context.tables());
    String completed = rows.project(analysis.nextAlias(), row -> List.of(names.apply(row.get(0))));
    return Comparisons.in(
        names.apply(Coercions.coerce(value, type)),
        new Rows(completed, rows.columns(), rows.valueTable()),
        references,
        analysis.nextAlias());
  }

  private static SqlType only(Rows rows) {
    if (rows.columns().size() != 1) {
      throw new Mistake(
          "This subquery cannot have more than one column unless using SELECT AS STRUCT");
    }
    return rows.columns().get(0).term().type;
  }
}

package io.sluice.sql.syntax;

import io.sluice.model.SqlType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An expression as it was written. */
public sealed interface Expr {
  /** Where a mistake in it is reported. */
  int at();

  record Null(int at) implements Expr {}

  record Literal(int at, SqlType.Scalar type, String text) implements Expr {}

  /** {@code @name}, or without a name the {@code ?} of that index. */
  record Parameter(int at, @Nullable String name, int index) implements Expr {}

  /** {@code @@project_id}, the only system variable. */
  record Project(int at) implements Expr {}

  record Name(int at, String name) implements Expr {}

  record Field(int at, Expr base, String name) implements Expr {}

  /** A run of one infix operator, such as {@code a + b + c}, is one node. */
  record Operator(int at, String symbol, List<Expr> operands) implements Expr {}

  record Call(
      int at,
      String name,
      boolean safe,
      List<Expr> arguments,
      Modifiers modifiers,
      @Nullable Window window)
      implements Expr {}

  record Cast(int at, Expr value, SqlType type, boolean safe) implements Expr {}

  record Interval(int at, Expr amount, Expr part) implements Expr {}

  record Case(int at, @Nullable Expr subject, List<When> branches, Expr otherwise)
      implements Expr {}

  record Array(int at, @Nullable SqlType type, List<Expr> elements) implements Expr {}

  record Struct(int at, @Nullable SqlType type, List<Aliased> fields) implements Expr {}

  record Subquery(int at, Use use, Query query) implements Expr {}

  record InSubquery(int at, Expr value, Query query) implements Expr {}

  enum Use {
    SCALAR,
    ARRAY,
    EXISTS
  }

  record When(Expr condition, Expr result) {}

  record Aliased(Expr value, @Nullable String alias) {
    /** The alias, or the name that a column or a field implies, or else empty. */
    public String name() {
      if (alias != null) {
        return alias;
      }
      return value instanceof Name n ? n.name() : value instanceof Field f ? f.name() : "";
    }
  }

  record Order(Expr key, boolean descending, boolean nullsFirst) {}

  /** What an aggregate or analytic call may have beside its arguments. */
  record Modifiers(
      boolean distinct, @Nullable Boolean ignoreNulls, List<Order> order, @Nullable Expr limit) {
    public static final Modifiers NONE = new Modifiers(false, null, List.of(), null);
  }

  record Window(
      int at,
      @Nullable String base,
      List<Expr> partition,
      List<Order> order,
      @Nullable Frame frame) {
    /** This window with the parts of the named one that it builds on. */
    public Window inherit(Map<String, Window> named) {
      if (base == null) {
        return this;
      }
      Window parent = named.get(Identifiers.key(base));
      if (parent == null) {
        throw new Mistake(at, "Unrecognized window alias " + base);
      }
      boolean ordered = !order.isEmpty();
      if (!partition.isEmpty()
          || (ordered && !parent.order.isEmpty())
          || (parent.frame != null && (ordered || frame != null))) {
        throw new Mistake(at, "A window can only add what comes after the clauses of " + base);
      }
      return new Window(
          at,
          null,
          parent.partition,
          ordered ? order : parent.order,
          frame != null ? frame : parent.frame);
    }
  }

  record Frame(boolean range, Bound start, Bound end) {}

  /** With a side other than the current row, no distance means unbounded. */
  record Bound(Side side, @Nullable Expr distance) {}

  enum Side {
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING
  }
}

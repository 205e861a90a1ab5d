package io.sluice.sql.syntax;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import java.util.List;

/** Parses the name of a type. */
public final class TypeParser {
  private final Tokens tokens;
  private final boolean allowsOpaque;

  public TypeParser(Tokens tokens) {
    this(tokens, false);
  }

  private TypeParser(Tokens tokens, boolean allowsOpaque) {
    this.tokens = tokens;
    this.allowsOpaque = allowsOpaque;
  }

  /** A table's column may have a type that a query cannot name. */
  public static SqlType columnType(String text) {
    return new TypeParser(new Tokens(text), true).type();
  }

  public SqlType type() {
    int at = tokens.offset();
    if (tokens.accept("ARRAY", "<")) {
      SqlType element = tokens.nested(this::type);
      tokens.expect(">");
      return Mistake.locating(at, () -> Types.arrayOf(element));
    }
    if (tokens.accept("STRUCT")) {
      List<Column> fields = tokens.nested(() -> tokens.between("<", this::field, ">"));
      return Mistake.locating(at, () -> Types.structOf(fields));
    }
    Scalar type = scalarType();
    tokens.refuse("A type with parameters", "(");
    return type;
  }

  private Column field() {
    boolean named = tokens.peek().isName() && tokens.peek(1).isNameOrKeyword();
    return new Column(named ? tokens.name() : "", type());
  }

  Scalar scalarType() {
    int at = tokens.offset();
    String name = tokens.nameOrKeyword();
    Scalar type =
        Scalar.named(name)
            .filter(named -> !name.equalsIgnoreCase("FLOAT"))
            .orElseThrow(() -> new Mistake(at, "Type not found: " + name));
    if (Types.isOpaque(type) && !allowsOpaque) {
      throw Mistake.unsupported(at, "The type " + type);
    }
    return type;
  }
}

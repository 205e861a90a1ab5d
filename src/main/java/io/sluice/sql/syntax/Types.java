package io.sluice.sql.syntax;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import java.util.List;

/** Facts about types, and constructors that keep them within limits. */
public final class Types {
  private Types() {}

  /** A table's column may have such a type and be selected, but nothing computes with it. */
  public static boolean isOpaque(SqlType type) {
    return type == Scalar.BIGNUMERIC || type == Scalar.JSON || type == Scalar.GEOGRAPHY;
  }

  public static boolean isOrdered(SqlType type) {
    return type instanceof Scalar && !isOpaque(type);
  }

  public static boolean isTemporal(SqlType type) {
    return type == Scalar.DATE
        || type == Scalar.TIME
        || type == Scalar.DATETIME
        || type == Scalar.TIMESTAMP;
  }

  public static boolean holdsText(SqlType type) {
    if (type instanceof SqlType.Array array) {
      return holdsText(array.element());
    }
    return type instanceof SqlType.Struct struct
        ? struct.fields().stream().anyMatch(field -> holdsText(field.type()))
        : type == Scalar.STRING;
  }

  public static void requireGroupable(SqlType type, String use) {
    if (type instanceof SqlType.Array array) {
      requireGroupable(array.element(), use);
    } else if (type instanceof SqlType.Struct struct) {
      struct.fields().forEach(field -> requireGroupable(field.type(), use));
    } else if (isOpaque(type)) {
      throw Mistake.unsupported(use + " on a value of type " + type);
    }
  }

  public static SqlType.Array arrayOf(SqlType element) {
    if (element instanceof SqlType.Array) {
      throw new Mistake("An array cannot hold arrays: wrap the inner one in a STRUCT");
    }
    return new SqlType.Array(element);
  }

  public static SqlType.Struct structOf(List<Column> fields) {
    if (fields.isEmpty()) {
      throw Mistake.unsupported("A STRUCT without fields");
    }
    SqlType.Struct struct = new SqlType.Struct(fields);
    size(struct, 0);
    return struct;
  }

  private static int size(SqlType type, int depth) {
    Limits.require(depth, Limits.STRUCT_DEPTH, "levels of STRUCT");
    if (type instanceof SqlType.Array array) {
      return size(array.element(), depth);
    }
    if (!(type instanceof SqlType.Struct struct)) {
      return 1;
    }
    int size = 0;
    for (Column field : struct.fields()) {
      size += size(field.type(), depth + 1);
      Limits.require(size, Limits.COLUMNS, "fields in a STRUCT");
    }
    return size;
  }
}

package io.sluice.model;

import java.util.List;

/** A value of the {@link SqlType} that its column or parameter declares. */
public sealed interface SqlValue {
  SqlValue NULL = new Null();

  record Null() implements SqlValue {}

  /**
   * A scalar in the text form of BigQuery's API: {@code true}, {@code 1.5}, {@code NaN}, base64 for
   * BYTES, {@code 2024-01-31}, and in a parameter {@code 2024-01-31 12:00:00+00:00}.
   */
  record Scalar(String text) implements SqlValue {}

  record Array(List<SqlValue> elements) implements SqlValue {
    public Array {
      elements = List.copyOf(elements);
    }
  }

  /** The fields are in the order of the type's. */
  record Struct(List<SqlValue> fields) implements SqlValue {
    public Struct {
      fields = List.copyOf(fields);
    }
  }
}

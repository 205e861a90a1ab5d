package io.sluice.backend;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.model.SqlValue;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Rows as they are stored. A scalar is a JSON string; a row, struct or array is a JSON array. */
public final class StoredRows {
  static final int HEAVIEST_ROW = 16_000_000;

  // A value costs about this much beside its text, both on the heap and in BigQuery's JSON.
  static final int VALUE_WEIGHT = 16;

  private static final JsonFactory JSON = new JsonFactory();

  private StoredRows() {}

  /** Roughly the bytes that these values take in a response. */
  static long weight(List<SqlValue> values) {
    long weight = VALUE_WEIGHT;
    for (SqlValue value : values) {
      weight += weight(value);
    }
    return weight;
  }

  static long weight(SqlValue value) {
    return switch (value) {
      case SqlValue.Array array -> weight(array.elements());
      case SqlValue.Struct struct -> weight(struct.fields());
      case SqlValue.Scalar(String text) -> VALUE_WEIGHT + (long) text.length();
      case SqlValue.Null _ -> VALUE_WEIGHT;
    };
  }

  /**
   * The weight of a row that is being read, with one more value.
   *
   * @throws QueryFailure if the row is already too large, before the rest of it fills the heap
   */
  public static long addWeight(long soFar, SqlValue value) {
    long weight = soFar + weight(value);
    checkWeight(weight);
    return weight;
  }

  static void checkWeight(long ofRow) {
    if (ofRow > HEAVIEST_ROW) {
      throw rowTooLarge();
    }
  }

  static QueryFailure rowTooLarge() {
    return QueryFailure.responseTooLarge(
        "a row may hold at most %s MB.".formatted(HEAVIEST_ROW / 1_000_000));
  }

  static JsonGenerator generator(OutputStream out) {
    return JSON.createGenerator(ObjectWriteContext.empty(), out);
  }

  static void write(JsonGenerator json, List<Column> columns, List<SqlValue> values) {
    json.writeStartArray();
    for (int i = 0; i < columns.size(); i++) {
      write(json, columns.get(i).name(), columns.get(i).type(), values.get(i));
    }
    json.writeEndArray();
  }

  private static void write(JsonGenerator json, String name, SqlType type, SqlValue value) {
    if (type instanceof SqlType.Array arrayType) {
      json.writeStartArray();
      for (SqlValue element :
          value instanceof SqlValue.Array array ? array.elements() : List.<SqlValue>of()) {
        if (element instanceof SqlValue.Null) {
          throw QueryFailure.invalidQuery(
              "Array cannot have a null element; error in writing field " + name);
        }
        write(json, name, arrayType.element(), element);
      }
      json.writeEndArray();
    } else if (value instanceof SqlValue.Struct struct) {
      write(json, ((SqlType.Struct) type).fields(), struct.fields());
    } else if (value instanceof SqlValue.Scalar scalar) {
      json.writeString(scalar.text());
    } else {
      json.writeNull();
    }
  }

  /**
   * The value that starts at the parser's current token.
   *
   * @param text gives each scalar its final form
   */
  static SqlValue read(
      JsonParser json, SqlType type, BiFunction<SqlType.Scalar, String, String> text) {
    if (json.currentToken() == JsonToken.VALUE_NULL) {
      return SqlValue.NULL;
    }
    if (type instanceof SqlType.Scalar scalar) {
      return new SqlValue.Scalar(text.apply(scalar, json.getString()));
    }
    List<SqlValue> parts = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      SqlType partType =
          type instanceof SqlType.Struct struct
              ? struct.fields().get(parts.size()).type()
              : ((SqlType.Array) type).element();
      parts.add(read(json, partType, text));
    }
    return type instanceof SqlType.Struct ? new SqlValue.Struct(parts) : new SqlValue.Array(parts);
  }

  /** The rows of one block, in order. */
  static final class Reader implements AutoCloseable {
    private final JsonParser json;
    private final SqlType rowType;

    Reader(byte[] block, List<Column> schema, long skippedRows) {
      json = JSON.createParser(ObjectReadContext.empty(), block);
      rowType = new SqlType.Struct(schema);
      json.nextToken();
      for (long i = 0; i < skippedRows; i++) {
        json.skipChildren().nextToken();
      }
    }

    boolean hasNext() {
      return json.hasCurrentToken();
    }

    List<SqlValue> next() {
      SqlValue.Struct row = (SqlValue.Struct) read(json, rowType, (type, text) -> text);
      json.nextToken();
      return row.fields();
    }

    @Override
    public void close() {
      json.close();
    }
  }
}

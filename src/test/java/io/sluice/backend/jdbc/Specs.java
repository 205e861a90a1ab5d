package io.sluice.backend.jdbc;

import io.sluice.model.QueryParameter;
import io.sluice.model.QuerySpec;
import io.sluice.model.SqlType;
import io.sluice.model.SqlValue;
import java.util.List;

/** Builds queries with parameters. */
final class Specs {
  private Specs() {}

  static QuerySpec query(String sql, QueryParameter... parameters) {
    return new QuerySpec(sql, List.of(parameters), null, null, false);
  }

  static QueryParameter scalar(String name, SqlType.Scalar type, String text) {
    return new QueryParameter(name, type, text == null ? SqlValue.NULL : new SqlValue.Scalar(text));
  }
}

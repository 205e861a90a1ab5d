package io.sluice.backend.jdbc;

import io.sluice.model.Checks;
import io.sluice.model.QueryParameter;
import io.sluice.model.Refusal;
import io.sluice.model.SqlType.Scalar;
import io.sluice.model.SqlValue;
import io.sluice.sql.ApiText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parameters' values, checked, as the Java objects that JDBC knows. */
final class ParameterValues {
  private static final Pattern BIG_NUMERIC =
      Pattern.compile("[+-]?(?:\\d{1,100}\\.?\\d{0,100}|\\.\\d{1,100})(?:[eE][+-]?\\d{1,2})?");

  private ParameterValues() {}

  /**
   * @throws Refusal if it is no value of that type
   */
  static @Nullable Object of(Scalar type, SqlValue value) {
    if (!(value instanceof SqlValue.Scalar scalar)) {
      return null;
    }
    String text = scalar.text();
    Supplier<String> plain = () -> ApiText.parameter(type, text);
    return switch (type) {
      case STRING, JSON, INTERVAL, GEOGRAPHY -> text;
      case BOOL -> Boolean.valueOf(plain.get());
      case INT64 -> Long.valueOf(plain.get());
      case FLOAT64 -> float64(plain.get().toLowerCase(Locale.ROOT));
      case NUMERIC -> decimal(plain.get());
      case BIGNUMERIC -> {
        Checks.matches("BIGNUMERIC value", text, BIG_NUMERIC, "it must be a decimal number");
        yield decimal(text);
      }
      case BYTES -> Base64.getDecoder().decode(plain.get());
      case DATE -> LocalDate.parse(plain.get());
      case TIME -> LocalTime.parse(plain.get());
      case DATETIME -> LocalDateTime.parse(plain.get());
      case TIMESTAMP -> LocalDateTime.parse(plain.get()).atOffset(ZoneOffset.UTC);
    };
  }

  static Refusal unsupported(QueryParameter parameter) {
    return new Refusal(
        Refusal.Kind.INVALID_QUERY,
        "This backend takes no parameter of type %s."
            .formatted(Refusal.quote(parameter.type().toString())));
  }

  private static Double float64(String text) {
    if (text.contains("inf")) {
      return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    return text.contains("nan") ? Double.NaN : Double.parseDouble(text);
  }

  private static BigDecimal decimal(String text) {
    return new BigDecimal(ApiText.decimal(new BigDecimal(text)));
  }
}

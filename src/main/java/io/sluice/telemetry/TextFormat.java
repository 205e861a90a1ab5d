package io.sluice.telemetry;

/** The two formats of a scrape. For our families they differ only in how a counter is announced. */
enum TextFormat {
  PROMETHEUS("text/plain; version=0.0.4; charset=utf-8"),
  OPEN_METRICS("application/openmetrics-text; version=1.0.0; charset=utf-8");

  final String contentType;

  TextFormat(String contentType) {
    this.contentType = contentType;
  }

  String familyName(Family.Header header) {
    return this == OPEN_METRICS && header.type() == Family.Type.COUNTER
        ? header.name().substring(0, header.name().lastIndexOf("_total"))
        : header.name();
  }
}

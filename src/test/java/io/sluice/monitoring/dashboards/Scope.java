package io.sluice.monitoring.dashboards;

/**
 * Writes PromQL over the series that a dashboard's variables select. {@code by} lists the labels to
 * keep, and a metric is named without its prefix and may end in matchers: {@code
 * pending_jobs{priority='batch'}}.
 */
record Scope(String matchers) {
  static final Scope DEPLOYMENT = new Scope("job=~'$job', instance=~'$instance'");
  static final String TOTAL = "";

  Scope and(String more) {
    return new Scope(matchers + ", " + more);
  }

  /** Selects a metric by its whole name. */
  String foreign(String metric) {
    String selector =
        metric.contains("{")
            ? metric.replace("{", "{" + matchers + ", ")
            : metric + "{" + matchers + "}";
    return selector.replace('\'', '"');
  }

  String select(String metric) {
    return foreign("sluice_" + metric);
  }

  /** Adds up a gauge, counting once what two instances both report. */
  String sum(String by, String gauge) {
    return aggregate("sum", by, "max without (instance, pod) (" + select(gauge) + ")");
  }

  String max(String by, String gauge) {
    return aggregate("max", by, select(gauge));
  }

  String rate(String by, String counter) {
    return aggregate("sum", by, "rate(" + select(counter) + "[$__rate_interval])");
  }

  /** How many events the dashboard's time range holds. */
  String inRange(String by, String counter) {
    return "round(" + events(by, counter, "$__range") + ")";
  }

  String perMinute(String counter) {
    return events(TOTAL, counter, "$__rate_interval") + " * 60000 / $__rate_interval_ms";
  }

  String quantile(double quantile, String histogram) {
    return "histogram_quantile(" + quantile + ", " + rate("le", histogram) + ")";
  }

  /**
   * The same ten series over the whole range, and no idle one. A bare topk picks anew at each step.
   */
  static String topTen(String query) {
    return "(%s) and topk(10, sum_over_time((%s)[$__range:$__interval] @ end()) > 0)"
        .formatted(query, query);
  }

  /** Adds what a counter was born with, which increase() misses: a first job may be refused. */
  private String events(String by, String counter, String window) {
    return aggregate(
        "sum",
        by,
        ("increase(%1$s[%2$s]) + (min_over_time(%1$s[%2$s])"
                + " unless last_over_time(%1$s[10m] offset %2$s)) or increase(%1$s[%2$s])")
            .formatted(select(counter), window));
  }

  private static String aggregate(String operator, String by, String query) {
    return operator + (by.isEmpty() ? "" : " by (" + by + ") ") + "(" + query + ")";
  }
}

/**
 * Exports snapshots to Prometheus and over OTLP, both from one {@link
 * io.sluice.telemetry.MetricCatalogue}, and jobs as spans.
 */
@NullMarked
package io.sluice.telemetry;

import org.jspecify.annotations.NullMarked;

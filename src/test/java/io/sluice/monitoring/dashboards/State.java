package io.sluice.monitoring.dashboards;

import tools.jackson.databind.node.ObjectNode;

/**
 * Every series with a fixed meaning, so that it has one name and one colour on all dashboards. Work
 * under way is green, waiting is yellow, lost work is red, and limits are blue or purple.
 */
enum State {
  SUBMITTED("Submitted", "#8e8e8e"),
  STARTED("Started", "green"),
  FAILED("Failed while running", "#a0522d"),
  RUNNING("Running", "green"),
  RUNNING_INTERACTIVE("Running, interactive", "semi-dark-green"),
  RUNNING_BATCH("Running, batch", "super-light-green"),
  ALLOCATED("Allocated", "green"),
  PENDING("Pending", "yellow"),
  PENDING_INTERACTIVE("Pending, interactive", "semi-dark-yellow"),
  PENDING_BATCH("Pending, batch", "super-light-yellow"),
  QUEUE_FULL("Refused: queue full", "dark-red"),
  DENIED("Refused: admission denied", "light-red"),
  TIMED_OUT("Timed out", "dark-orange"),
  DROPPED("Cancelled or dropped", "#8e8e8e"),
  THRESHOLD("Threshold", "blue"),
  TARGET("Target", "purple"),
  BATCH_LIMIT("Batch limit", "super-light-blue"),
  BACKEND("Backend limit", "#1fa8a0"),
  CAPACITY("Capacity", "blue"),
  QUEUE_LIMIT("Queue limit", "blue"),
  P50("Median", "super-light-purple"),
  P95("95th percentile", "light-purple"),
  P99("99th percentile", "dark-purple");

  private final String label;
  private final String colour;

  State(String label, String colour) {
    this.label = label;
    this.colour = colour;
  }

  String label() {
    return label;
  }

  ObjectNode colour() {
    return Json.of("mode: fixed").put("fixedColor", colour);
  }
}

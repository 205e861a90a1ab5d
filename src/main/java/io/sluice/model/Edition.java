package io.sluice.model;

/** Reservations share idle slots only within an edition, and Standard ones not at all. */
public enum Edition {
  STANDARD,
  ENTERPRISE,
  ENTERPRISE_PLUS
}

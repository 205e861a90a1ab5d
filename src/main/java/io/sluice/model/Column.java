package io.sluice.model;

/** A column of a table or a result, or a field of a struct. */
public record Column(String name, SqlType type) {
  @Override
  public String toString() {
    return name.isEmpty() ? type.toString() : name + " " + type;
  }
}

package io.sluice.model;

import org.jspecify.annotations.Nullable;

/** The value of {@code @name} in a query or, without a name, of the next {@code ?}. */
public record QueryParameter(@Nullable String name, SqlType type, SqlValue value) {}

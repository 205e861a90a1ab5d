package io.sluice.model;

import org.jspecify.annotations.Nullable;

/**
 * How a standby reaches the instance that admits jobs.
 *
 * @param address its {@code HOST:PORT}
 * @param certificate the one that it presents, in PEM; null without TLS
 */
public record Leader(String address, @Nullable String certificate) {}

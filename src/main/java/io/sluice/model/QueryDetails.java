package io.sluice.model;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the store keeps of an SQL job.
 *
 * @param statementType in BigQuery's words, such as {@code SELECT} or {@code CREATE_RESERVATION}
 * @param readOnly it cannot have changed anything, so it may be run again after a crash
 * @param resultId the name of its first try's stored result; null for a statement that has none
 */
public record QueryDetails(
    QuerySpec spec, String statementType, boolean readOnly, @Nullable UUID resultId) {}

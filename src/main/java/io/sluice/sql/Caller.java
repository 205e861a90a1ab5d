package io.sluice.sql;

import io.sluice.model.Principal;
import io.sluice.model.ProjectId;

/** Who runs a query, and in which project: {@code SESSION_USER()} and {@code @@project_id}. */
public record Caller(Principal user, ProjectId project) {}

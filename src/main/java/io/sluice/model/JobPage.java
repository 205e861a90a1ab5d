package io.sluice.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of a listing. It may be short, or even empty, and still have a successor.
 *
 * @param next null after the last page
 */
public record JobPage(List<JobRecord> jobs, JobFilter.@Nullable Cursor next) {}

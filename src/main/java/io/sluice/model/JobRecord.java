package io.sluice.model;

/** Everything that is known of a job. */
public record JobRecord(JobStatus status, JobDetails details) {}

package io.sluice.engine;

import io.sluice.model.PerPriority;
import io.sluice.model.Placement;
import io.sluice.model.QueueTimeout;

/** What the catalogue gives a project's new jobs, as of one of its versions. */
record Route(long version, Placement placement, PerPriority<QueueTimeout> timeouts) {}

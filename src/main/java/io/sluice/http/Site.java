package io.sluice.http;

import io.sluice.service.Workers;
import io.sluice.telemetry.Telemetry;
import java.time.Duration;

/** What all the requests to one server share. */
record Site(
    Gate gate,
    Destination destination,
    Allowance.Supply supply,
    Workers parsers,
    Duration clientTimeout,
    Telemetry telemetry) {}

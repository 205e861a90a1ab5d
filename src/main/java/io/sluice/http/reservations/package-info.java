/** BigQuery's Reservation API, under {@code /v1}. */
@NullMarked
package io.sluice.http.reservations;

import org.jspecify.annotations.NullMarked;

/** Leases: jobs whose work happens elsewhere, under {@code /api/v1/projects}. */
@NullMarked
package io.sluice.http.leases;

import org.jspecify.annotations.NullMarked;

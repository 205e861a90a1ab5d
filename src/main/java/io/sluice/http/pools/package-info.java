/** What runs and waits in each pool, under {@code /api/v1/pools}. */
@NullMarked
package io.sluice.http.pools;

import org.jspecify.annotations.NullMarked;

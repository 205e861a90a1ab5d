/** The life of an SQL job: routing it, running it once it is admitted, and finding its result. */
@NullMarked
package io.sluice.query;

import org.jspecify.annotations.NullMarked;

/** What every API is written in: routes, requests, answers, JSON and the one error shape. */
@NullMarked
package io.sluice.http.wire;

import org.jspecify.annotations.NullMarked;

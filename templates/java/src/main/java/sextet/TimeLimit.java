package sextet;

import java.time.Duration;

/** An idle timeout, and the option to name if it passes. */
record TimeLimit(Duration duration, String option) {}

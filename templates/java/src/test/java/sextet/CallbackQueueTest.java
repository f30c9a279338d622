package sextet;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class CallbackQueueTest {
  private final List<String> seen = new CopyOnWriteArrayList<>();
  private final Workers workers = new Workers();
  private final CallbackQueue queue =
      new CallbackQueue(
          workers, 2, error -> seen.add(error.getMessage()), count -> seen.add("dropped " + count));

  @Test
  void fullQueueDropsTheNewestJobsAndSaysHowMany() {
    // Holding the lock keeps the queue from taking a job.
    synchronized (queue) {
      List.of("1", "2", "3", "4", "5").forEach(job -> queue.offer(() -> seen.add(job)));
    }
    assertEquals(List.of("1", "2", "dropped 3"), finish());
  }

  @Test
  void jobThatThrowsDoesNotStopTheNext() {
    queue.offer(
        () -> {
          throw new AssertionError("first");
        });
    queue.offer(() -> seen.add("second"));
    assertEquals(List.of("first", "second"), finish());
  }

  private List<String> finish() {
    workers.close(Clock.after(Duration.ofMinutes(1)));
    return seen;
  }
}

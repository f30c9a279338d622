package bench;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * The part that every contestant shares. docs/benchmark.md describes the arguments and the output.
 */
record Job(int warmUpCalls, int calls, String text, String target, List<String> args) {
  static Job of(String[] words) {
    List<String> args = List.of(words).subList(5, words.length);
    return new Job(
        Integer.parseInt(words[1]), Integer.parseInt(words[2]), words[3], words[4], args);
  }

  boolean isHttp() {
    return target.startsWith("http:");
  }

  void measure(UnaryOperator<String> echo) {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    repeat(echo, warmUpCalls);
    long startCpu = system.getProcessCpuTime();
    long start = System.nanoTime();
    repeat(echo, calls);
    double cpu = (system.getProcessCpuTime() - startCpu) / 1e9;
    double wall = (System.nanoTime() - start) / 1e9;
    System.out.printf(Locale.ROOT, "{\"cpuSeconds\":%f,\"wallSeconds\":%f}%n", cpu, wall);
  }

  private void repeat(UnaryOperator<String> echo, int count) {
    for (int call = 0; call < count; call++) {
      if (!text.equals(echo.apply(text))) {
        throw new IllegalStateException("wrong result");
      }
    }
  }
}

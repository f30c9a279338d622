package sextet;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A server process and its descendants. */
final class Child {
  final Process process;
  final Stdin stdin;

  /**
   * Java has no process groups, and cannot find an orphan. So the tree is noted while it stands.
   */
  private final Set<ProcessHandle> tree = new LinkedHashSet<>();

  private Child(Process process, Context context) {
    this.process = process;
    this.stdin = new Stdin(process.getOutputStream(), context.newQueue());
    tree.add(process.toHandle());
  }

  static Child start(Command command, Context context) {
    List<String> words = new ArrayList<>(List.of(command.command()));
    words.addAll(command.args());
    ProcessBuilder builder = new ProcessBuilder(words);
    Map<String, String> env = builder.environment();
    if (!command.inheritEnv()) {
      env.clear();
      for (String name : Constants.INHERITED_ENV) {
        env.compute(name, (key, old) -> System.getenv(key));
      }
    }
    try {
      env.putAll(command.env());
      builder.directory(command.cwd() == null ? null : command.cwd().toFile());
      return new Child(builder.start(), context);
    } catch (IOException | IllegalArgumentException e) {
      throw Messages.cannotStart(command.command(), McpException.causeOf(e));
    }
  }

  /**
   * Closes its input, then asks it to terminate, then kills it. The last quarter of the time is for
   * the kill.
   */
  void stop(Duration limit) {
    long terminateAt = Clock.after(limit.dividedBy(2));
    long killAt = Clock.after(limit.minus(limit.dividedBy(4)));
    long giveUpAt = Clock.after(limit);
    noteTree();
    stdin.close();
    awaitExit(terminateAt);
    signal(ProcessHandle::destroy);
    awaitExit(killAt);
    signal(ProcessHandle::destroyForcibly);
    awaitExit(giveUpAt);
  }

  void kill() {
    signal(ProcessHandle::destroyForcibly);
    stdin.close();
  }

  void awaitExit(long limit) {
    try {
      process.waitFor(limit - Clock.now(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  String status() {
    return process.isAlive() ? Messages.outputClosed() : Messages.exitStatus(process.exitValue());
  }

  synchronized void noteTree() {
    Set<ProcessHandle> found = new LinkedHashSet<>();
    for (ProcessHandle member : tree) {
      if (!found.contains(member) && member.isAlive()) {
        member.descendants().forEach(found::add);
      }
    }
    tree.addAll(found);
  }

  /** Goes through the handles, since Process.destroy would wait for a write that is stuck. */
  private synchronized void signal(Consumer<ProcessHandle> send) {
    noteTree();
    tree.forEach(send);
  }
}

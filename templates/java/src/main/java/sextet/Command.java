package sextet;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A server to run as a child process. No shell is involved.
 *
 * @param command The program.
 * @param args Its arguments.
 * @param env Variables to add to the few that a child gets by default (path, home, locale, proxy
 *     and CA).
 * @param inheritEnv Gives the child this process's whole environment, secrets included.
 * @param cwd The folder to run in, or null for this process's.
 */
public record Command(
    String command, List<String> args, Map<String, String> env, boolean inheritEnv, Path cwd) {
  /** Copies the arguments and variables. */
  public Command {
    args = List.copyOf(args);
    env = Map.copyOf(env);
  }

  /** Makes a command that runs in this folder, with the default environment. */
  public static Command of(String command, String... args) {
    return new Command(command, List.of(args), Map.of(), false, null);
  }

  /** Returns a copy with these variables. */
  public Command withEnv(Map<String, String> variables) {
    return new Command(command, args, variables, inheritEnv, cwd);
  }

  /** Returns a copy that gets this process's whole environment, or does not. */
  public Command withInheritEnv(boolean inherit) {
    return new Command(command, args, env, inherit, cwd);
  }

  /** Returns a copy that runs in this folder. */
  public Command withCwd(Path folder) {
    return new Command(command, args, env, inheritEnv, folder);
  }

  /** Leaves out the arguments and variables, which may hold secrets. */
  @Override
  public String toString() {
    return "Command[" + command + "]";
  }
}

package sextet;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** One tool's output schema, which is compiled when its first result needs it. */
final class OutputCheck {
  private final Json schema;
  private final AtomicBoolean unusable = new AtomicBoolean();
  private volatile SchemaValidator validator;

  OutputCheck(Json schema) {
    this.schema = schema;
  }

  /**
   * Says what is wrong with the content, or returns null. A schema that cannot be used lets
   * everything pass, and {@code onUnusable} hears once why.
   */
  String problemWith(Json content, Consumer<String> onUnusable) {
    if (unusable.get()) {
      return null;
    }
    try {
      // Threads that race here compile the same thing.
      if (validator == null) {
        validator = new SchemaValidator(schema);
      }
      return content == null ? Messages.noStructuredContent() : validator.problemWith(content);
    } catch (RuntimeException | StackOverflowError | LinkageError e) {
      // A reference may lead only to itself, and a build may have left the library out.
      if (unusable.compareAndSet(false, true)) {
        onUnusable.accept(McpException.causeOf(e));
      }
      return null;
    }
  }
}

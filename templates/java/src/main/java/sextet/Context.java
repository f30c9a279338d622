package sextet;

/** What the parts of one client share: its settings, threads, timers and queue of callbacks. */
final class Context {
  final Settings settings;
  final Workers workers = new Workers();
  final Watchdog watchdog = new Watchdog();
  final CallbackQueue callbacks;

  Context(Settings settings) {
    this.settings = settings;
    this.callbacks = newQueue();
  }

  CallbackQueue newQueue() {
    return new CallbackQueue(
        workers,
        settings.maxQueuedCallbacks,
        error -> warn(Messages.callbackFailed(McpException.causeOf(error))),
        count -> warn(Messages.callbacksDropped(count)));
  }

  void warn(String text) {
    callbacks.offer(() -> deliverWarning(text));
  }

  /** Callbacks that are already queued get until {@code limit} to run. */
  void close(long limit) {
    watchdog.close();
    workers.close(limit);
    callbacks.clear();
  }

  private void deliverWarning(String text) {
    if (settings.onWarning == null) {
      log(text);
      return;
    }
    try {
      settings.onWarning.accept(text);
    } catch (Throwable e) {
      // Reporting this to the same callback would loop.
      log(Messages.callbackFailed(McpException.causeOf(e)));
    }
  }

  private static void log(String text) {
    System.getLogger(Context.class.getPackageName()).log(System.Logger.Level.WARNING, text);
  }
}

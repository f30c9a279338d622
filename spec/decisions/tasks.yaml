classifiers:
  TaskPhase:
    description: Where a task stands. A status that this SDK does not know counts as working.
    cases:
      inputRequired: [input_required]
      completed: [completed]
      failed: [failed]
      cancelled: [cancelled]
    otherwise: working
  TaskNeed:
    description: What a legacy tool says about running as a task. Saying nothing forbids it.
    cases:
      always: [required]
      onRequest: [optional]
    otherwise: never

decisions:
  legacyTask:
    description: Whether a legacy tool call asks to run as a task.
    facts:
      serverAllows: { description: "The connection is legacy, and the server announces tasks for tool calls." }
      need: { classifier: TaskNeed }
      wantsHandle: { description: The caller wants the task instead of waiting for it. }
    rules:
      - when: { serverAllows: true, need: always }
        then: askForTask
        why: "2025-11-25 basic/utilities/tasks: such a tool must be called as a task."
      - when: { serverAllows: true, need: onRequest, wantsHandle: true }
        then: askForTask
        why: The caller has other things to do.
      - when: {}
        then: callPlainly
        why: "2025-11-25 basic/utilities/tasks: without the capability and the tool's consent, there is no task."

  task:
    description: The next step in waiting for a task.
    facts:
      phase: { classifier: TaskPhase }
      modern: { description: The connection is modern. }
      polled: { description: "The state came from a poll, so it has whatever its status brings." }
      unanswered: { description: It has a request for input whose key has not been answered. }
    rules:
      - when: { phase: [inputRequired, completed, failed], modern: false }
        then: fetchResult
        why: "2025-11-25 basic/utilities/tasks: tasks/result brings the requests for input, the result and the error."
      - when: { phase: [inputRequired, completed, failed], polled: false }
        then: pollNow
        why: "Tasks v2: the result that creates a task has none of its details."
      - when: { phase: completed }
        then: returnResult
        why: "Tasks v2: a completed task holds its result, even one that is marked as an error."
      - when: { phase: [failed, cancelled] }
        then: raise
        why: "Tasks v2: there will be no result."
      - when: { phase: inputRequired, unanswered: true }
        then: answerAndUpdate
        why: "Tasks v2: answer each key once."
      - when: {}
        then: waitThenPoll
        why: "Tasks v2: respect the poll interval. A notification ends the wait early."

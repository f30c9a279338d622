cases:
  - name: a tool call waits for its task
    server: &quick { pollIntervalMs: 20 }
    allow:
      &following [
        tools/call,
        tasks/get,
        tasks/result,
        tasks/update,
        subscriptions/listen,
        notifications/cancelled,
        response,
      ]
    steps:
      - { call: callTool, params: { name: reindex }, returns: { content: [{ text: reindexed }] } }

  # The interval is longer than the runner waits.
  - name: a notification ends the wait early
    eras: [modern]
    server: &slow { pollIntervalMs: 60000 }
    allow: *following
    steps: &slowTask
      - {
          call: callTool,
          params: { name: reindex, arguments: { ms: 200 } },
          returns: { content: [{ text: reindexed }] },
        }

  - name: a legacy notification ends the wait early
    eras: [legacy]
    transports: [stdio]
    server: *slow
    allow: *following
    steps: *slowTask

  - name: a task that asks twice gets both answers
    server: *quick
    handlers: [elicitation]
    allow: *following
    steps:
      - {
          call: callTool,
          params: { name: reindex, arguments: { questions: 2 } },
          event: { elicitation: { message: { $matches: question 1 } } },
        }
      - {
          answer: &ada { action: accept, content: { name: Ada } },
          event: { elicitation: { message: { $matches: question 2 } } },
        }
      - { answer: { action: decline }, returns: { content: [{ text: reindexed Ada nobody }] } }

  - name: rounds of input can end in a task
    server: *quick
    handlers: [elicitation]
    allow: *following
    steps:
      - {
          call: callTool,
          params: { name: reindex, arguments: { confirm: true } },
          event: { elicitation: { message: { $matches: confirm } } },
        }
      - { answer: *ada, returns: { content: [{ text: reindexed }] } }

  - name: polling is the fallback, names the task in its header, and answers a key once
    eras: [modern]
    options: { roots: [] }
    steps:
      - { call: callTool, params: { name: pay }, options: { headers: { x-team: red } } }
      - expect: tools/call
        reply:
          &created {
            resultType: task,
            taskId: t1,
            status: working,
            createdAt: a,
            lastUpdatedAt: a,
            ttlMs: null,
            pollIntervalMs: 300,
          }
      - {
          expect: subscriptions/listen,
          params: { notifications: { $exact: { taskIds: [t1] } } },
          error: { code: -32601, message: none },
        }
      - expect: tasks/get
        params: { taskId: t1 }
        headers: { mcp-name: t1, x-team: red }
        reply:
          &asking {
            taskId: t1,
            status: input_required,
            createdAt: a,
            lastUpdatedAt: a,
            ttlMs: 5,
            pollIntervalMs: 0,
            inputRequests: { where: { method: roots/list } },
          }
      - {
          expect: tasks/update,
          params: { taskId: t1, inputResponses: { where: { roots: [] } } },
          headers: { mcp-name: t1 },
          reply: {},
        }
      - { expect: tasks/get, reply: *asking }
      - {
          expect: tasks/get,
          reply: { taskId: t1, status: resting, createdAt: a, lastUpdatedAt: a, ttlMs: null, pollIntervalMs: 1 },
        }
      - expect: tasks/get
        reply:
          {
            taskId: t1,
            status: completed,
            createdAt: a,
            lastUpdatedAt: a,
            ttlMs: null,
            result: { content: [], isError: true },
          }
        returns: { isError: true }

  - name: a task that is over at its creation is polled at once, and a cancelled one fails
    eras: [modern]
    options: { pollInterval: 60000 }
    steps:
      - { call: callTool, params: { name: pay } }
      - {
          expect: tools/call,
          reply: { resultType: task, taskId: t1, status: completed, createdAt: a, lastUpdatedAt: a, ttlMs: null },
        }
      - {
          expect: tasks/get,
          reply:
            {
              taskId: t1,
              status: cancelled,
              statusMessage: by an operator,
              createdAt: a,
              lastUpdatedAt: a,
              ttlMs: null,
            },
        }
      - fails: { kind: task_failed, taskId: t1, message: { $matches: cancelled.*by an operator } }

  - name: cancelling the call cancels its task, and the server's interval is respected until then
    eras: [modern]
    options: { pollInterval: 1 }
    allow: [notifications/cancelled]
    steps:
      - { call: callTool, params: { name: pay } }
      - {
          expect: tools/call,
          reply:
            {
              resultType: task,
              taskId: t1,
              status: working,
              createdAt: a,
              lastUpdatedAt: a,
              ttlMs: null,
              pollIntervalMs: 60000,
            },
        }
      - { expect: subscriptions/listen, hold: true, pause: 100 }
      - { cancel: true, fails: { kind: cancelled, taskId: t1 } }
      - { expect: tasks/cancel, params: { taskId: t1 }, headers: { mcp-name: t1 }, reply: {} }

  - name: a legacy task is asked for, and a deadline cancels it
    eras: [legacy]
    server: *slow
    steps:
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/call, params: { task: { $absent: true } }, returns: {} }
      - { call: callTool, params: { name: reindex, arguments: { ms: 600000 } }, options: { deadline: 1000 } }
      - { expect: tools/call, params: { task: {} }, fails: { kind: timeout, taskId: { $absent: false } } }
      - expect: tasks/cancel

  - name: a legacy answer names its task
    eras: [legacy]
    server: *quick
    handlers: [elicitation]
    allow: [tools/call, tasks/get, tasks/result]
    steps:
      - { call: callTool, params: { name: reindex, arguments: { questions: 1 } }, event: { elicitation: {} } }
      - answer: *ada
        expect: response
        message: { result: { _meta: { io.modelcontextprotocol/related-task: { taskId: { $absent: false } } } } }
        returns: { content: [{ text: reindexed Ada }] }

  - name: a legacy server that announces no tasks is never asked for one
    eras: [legacy]
    options: { era: legacy }
    allow: [notifications/initialized]
    transports: [http]
    steps:
      - connect: true
      - {
          expect: initialize,
          reply: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: a, version: "1" } },
          returns: null,
        }
      - { call: startTool, params: { name: slow } }
      - {
          expect: tools/list,
          reply: { tools: [{ name: slow, inputSchema: { type: object }, execution: { taskSupport: required } }] },
        }
      - { expect: tools/call, params: { task: { $absent: true } }, reply: { content: [] }, returns: { result: {} } }

  - name: a failed task has its error and its id
    server: *quick
    allow: *following
    steps:
      - call: callTool
        params: { name: reindex, arguments: { fail: true } }
        fails: { kind: task_failed, code: 4242, taskId: { $absent: false }, message: { $matches: index is corrupt } }

  - name: the handle can be taken, read and cancelled
    allow: [tools/call, tasks/get, tasks/cancel]
    steps:
      - {
          call: startTool,
          params: { name: mirror },
          returns: { result: { structuredContent: {} }, task: { $absent: true } },
        }
      - call: startTool
        params: { name: reindex, arguments: { ms: 600000 } }
        returns: { task: { status: working, ttlMs: 600000, pollIntervalMs: 500 }, result: { $absent: true } }
        keep: { task: result.task.taskId }
      - { call: getTask, params: { taskId: "${task}" }, returns: { taskId: "${task}", status: working, ttlMs: 600000 } }
      - { call: cancelTask, params: { taskId: "${task}" }, returns: null }
      - {
          call: waitForTask,
          params: { taskId: "${task}" },
          fails: { kind: task_failed, message: { $matches: cancelled } },
        }
      - { call: getTask, params: { taskId: unknown }, fails: { kind: rpc, code: -32602 } }

  - name: a new client picks a task up by its id, and gives it input
    eras: [modern]
    server: *quick
    handlers: [elicitation]
    allow: *following
    steps:
      - {
          call: startTool,
          params: { name: reindex, arguments: { questions: 1 } },
          returns: {},
          keep: { task: result.task.taskId },
        }
      - { reconnect: true, returns: null }
      - call: getTask
        params: { taskId: "${task}" }
        returns: { status: input_required, inputRequests: { question 1: { method: elicitation/create } } }
      - { call: provideTaskInput, params: { taskId: "${task}", inputResponses: { question 1: *ada } }, returns: null }
      - { call: waitForTask, params: { taskId: "${task}" }, returns: { content: [{ text: reindexed Ada }] } }

  - name: giving up a wait leaves the task running
    server: *slow
    allow: [tools/call, tasks/get, subscriptions/listen, notifications/cancelled]
    steps:
      - {
          call: startTool,
          params: { name: reindex, arguments: { ms: 600000 } },
          returns: {},
          keep: { task: result.task.taskId },
        }
      - { call: waitForTask, params: { taskId: "${task}" }, options: { deadline: 200 }, fails: { kind: timeout } }
      - { call: getTask, params: { taskId: "${task}" }, returns: { status: working } }

  - name: only a tool call may become a task
    eras: [modern]
    steps:
      - { call: getPrompt, params: { name: a } }
      - { expect: prompts/get, reply: *created, fails: { kind: invalid_response } }

  - name: a failed task does not repeat a credential
    eras: [modern]
    transports: [http]
    steps:
      - { call: waitForTask, params: { taskId: t1 }, options: &secret { headers: { x-api-key: hunter2 } } }
      - expect: tasks/get
        reply:
          taskId: t1
          status: failed
          createdAt: a
          lastUpdatedAt: a
          ttlMs: null
          error: { code: 7, message: hunter2 has expired, data: { key: hunter2 } }
        fails:
          { kind: task_failed, message: &hidden { $matches: "redacted. has expired" }, data: { key: "[redacted]" } }
      - { call: waitForTask, params: { taskId: t1 }, options: *secret }
      - expect: tasks/get
        reply:
          {
            taskId: t1,
            status: cancelled,
            statusMessage: hunter2 has expired,
            createdAt: a,
            lastUpdatedAt: a,
            ttlMs: null,
          }
        fails: { kind: task_failed, message: *hidden }

package sextet

import "context"

// callTool does everything that a tool call involves beyond a plain request.
// With wantsHandle, a task is returned instead of awaited.
func (rt *runtime) callTool(
	ctx context.Context, params CallToolRequestParams, call *callOptions, wantsHandle bool,
) (start ToolStart, err *Error) {
	var known definition
	for relisted := false; ; relisted = true {
		if known, err = rt.definitionOf(ctx, params.Name, call); err != nil {
			return start, err
		}
		if start, err = rt.sendToolCall(ctx, params, call, known, wantsHandle); err == nil {
			break
		}
		headerMismatch := err.RPC != nil && err.RPC.Code == CodeHeaderMismatch
		if decideToolError(toolErrorFacts{headerMismatch: headerMismatch, relisted: relisted}) == toolErrorActionReport {
			return start, err
		}
		rt.forget(notificationToolsChanged)
	}
	if start.Task != nil && wantsHandle {
		return start, nil
	}
	if start.Task != nil {
		if start.Result, err = rt.awaitOwnTask(ctx, start.Task, call); err != nil {
			return start, err
		}
	}
	return start, rt.checkOutput(params.Name, known, start.Result)
}

func (rt *runtime) sendToolCall(
	ctx context.Context, params CallToolRequestParams, call *callOptions, known definition, wantsHandle bool,
) (ToolStart, *Error) {
	server := rt.server.Load()
	allows := server.Era == EraLegacy && server.Capabilities.Tasks != nil &&
		memberAt(server.Capabilities.Tasks, legacyToolTasks...) != nil
	facts := legacyTaskFacts{serverAllows: allows, need: classifyTaskNeed(known.taskNeed), wantsHandle: wantsHandle}
	if decideLegacyTask(facts) == legacyTaskActionAskForTask {
		params.Task = &LegacyTaskRequest{}
	}
	a, err := prepare(opCallTool, params, call)
	if err == nil && len(known.headers) > 0 {
		a.mirrored, err = known.headers.mirror(params.Arguments)
	}
	if err != nil {
		return ToolStart{}, err
	}
	a.repeatable = known.repeatable

	switch answer, err := converse(ctx, rt.session, opCallTool, a); {
	case err != nil:
		return ToolStart{}, err
	case answer.result == nil:
		task, err := decodeAs(opCallTool.method, answer.raw, readTask)
		return ToolStart{Task: task}, err
	case params.Task != nil && answer.result.Extra["task"] != nil:
		task, err := decodeAs(opCallTool.method, fromLegacyTask(answer.result.Extra["task"]), readTask)
		return ToolStart{Task: task}, err
	default:
		return ToolStart{Result: answer.result}, nil
	}
}

func (rt *runtime) checkOutput(name string, known definition, result *CallToolResult) *Error {
	mode := rt.options.OutputValidation
	facts := outputFacts{enabled: mode != OutputValidationOff, hasSchema: known.validator != nil, isError: result.GetIsError()}
	if decideOutput(facts) == outputActionSkip || known.validator() == nil {
		return nil
	}
	problem := textNoStructuredContent()
	if result.StructuredContent != nil {
		problem = known.validator()(result.StructuredContent)
	}
	if problem == "" {
		return nil
	}
	err := errOutputMismatch(name, problem)
	if mode == OutputValidationWarn {
		rt.callbacks.warn(err.Message)
		return nil
	}
	rt.forget(notificationToolsChanged)
	err.Result = result
	return err
}

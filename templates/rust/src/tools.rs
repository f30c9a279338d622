//! Everything that a tool call involves beyond a plain request.

use std::pin::pin;
use std::sync::Arc;

use crate::generated::constants::{LEGACY_TOOL_TASKS, notifications};
use crate::generated::decisions::{
    LegacyTaskAction, LegacyTaskFacts, OutputAction, OutputFacts, TaskNeed, ToolErrorAction, ToolErrorFacts,
    decide_legacy_task, decide_output, decide_tool_error,
};
use crate::generated::messages;
use crate::generated::operations::CALL_TOOL;
use crate::json::{member, member_at};
use crate::operation::Route;
use crate::output::Validator;
use crate::param_headers::mirror;
use crate::params::Params;
use crate::result::decode;
use crate::rounds::Answer;
use crate::runtime::Runtime;
use crate::tasks::from_legacy;
use crate::tool_index::Definition;
use crate::types::{CallToolResult, Era, LegacyCreateTaskResult, LegacyTaskRequest, OutputValidation, Task, ToolStart};
use crate::{CallOptions, Result, rpc_code};

#[allow(clippy::large_enum_variant, reason = "the usual variant is not to be boxed")]
enum Start {
    Result(CallToolResult),
    Task(Box<Task>),
}

impl Runtime {
    pub async fn call_tool(self: &Arc<Self>, mut params: Params, options: CallOptions<'_>) -> Result<CallToolResult> {
        let mut awaited = None;
        let call = async {
            let (start, definition) = self.begin(&mut params, &options, false).await?;
            let result = match start {
                Start::Result(result) => result,
                Start::Task(task) => {
                    awaited = Some(task.task_id.clone());
                    Box::pin(self.await_own_task(*task, &options)).await?
                }
            };
            self.check_output(&params, definition.as_deref(), result)
        };
        let outcome = options.guard(CALL_TOOL.route.method, pin!(call)).await;
        outcome.map_err(|error| error.with_task(awaited))
    }

    pub async fn start_tool(self: &Arc<Self>, mut params: Params, options: CallOptions<'_>) -> Result<ToolStart> {
        let begun = options.guard(CALL_TOOL.route.method, pin!(self.begin(&mut params, &options, true))).await?;
        let (task, result) = match begun {
            (Start::Task(task), _) => (Some(*task), None),
            (Start::Result(result), definition) => {
                (None, Some(self.check_output(&params, definition.as_deref(), result)?))
            }
        };
        Ok(ToolStart { task, result, ..Default::default() })
    }

    async fn begin(
        self: &Arc<Self>,
        params: &mut Params,
        options: &CallOptions<'_>,
        wants_handle: bool,
    ) -> Result<(Start, Option<Arc<Definition>>)> {
        let mut relisted = false;
        loop {
            let definition = self.definition(params.name.as_deref().unwrap_or_default(), options).await;
            let error = match self.send_tool(params, options, definition.as_deref(), wants_handle).await {
                Ok(start) => return Ok((start, definition)),
                Err(error) => error,
            };
            let header_mismatch = error.code() == Some(rpc_code::HEADER_MISMATCH);
            match decide_tool_error(ToolErrorFacts { header_mismatch, relisted }) {
                ToolErrorAction::Report => return Err(error),
                ToolErrorAction::RelistAndResend => self.forget(notifications::TOOLS_CHANGED),
            }
            relisted = true;
        }
    }

    async fn send_tool(
        &self,
        params: &mut Params,
        options: &CallOptions<'_>,
        definition: Option<&Definition>,
        wants_handle: bool,
    ) -> Result<Start> {
        params.mirrored = definition.map_or(Ok(Vec::new()), |definition| mirror(&definition.headers, params))?;
        let need = definition.map_or(TaskNeed::Never, |definition| definition.task_need);
        // Most tools never run as tasks, and need not pay for the look at the capabilities.
        let server_allows = need != TaskNeed::Never && self.allows_legacy_tasks();
        let action = decide_legacy_task(LegacyTaskFacts { server_allows, need, wants_handle });
        let as_task = (action == LegacyTaskAction::AskForTask).then(|| {
            let mut params = params.clone();
            params.value("task", LegacyTaskRequest::default());
            params
        });
        let repeatable = definition.map_or(CALL_TOOL.route.repeatable, |definition| definition.repeatable);
        let route = Route { repeatable, ..CALL_TOOL.route };
        let sent = as_task.as_ref().unwrap_or(params);
        let Answer { result, raw, .. } = self.session.converse(&CALL_TOOL, &route, sent, options).await?;
        let task = match result {
            Some(_) if as_task.is_some() && member(&raw, "task").is_some() => {
                from_legacy(decode::<LegacyCreateTaskResult>(route.method, &raw)?.task)
            }
            Some(result) => return Ok(Start::Result(result)),
            None => decode(route.method, &raw)?,
        };
        Ok(Start::Task(Box::new(task)))
    }

    fn allows_legacy_tasks(&self) -> bool {
        let server = self.session.server().filter(|server| server.era == Era::Legacy);
        let tasks = server.as_ref().and_then(|server| server.capabilities.as_ref()?.tasks.as_ref());
        tasks.is_some_and(|tasks| member_at(tasks.text(), LEGACY_TOOL_TASKS).is_some())
    }

    fn check_output(
        &self,
        params: &Params,
        definition: Option<&Definition>,
        result: CallToolResult,
    ) -> Result<CallToolResult> {
        let (mode, name) = (self.session.settings().output_validation, params.name.as_deref().unwrap_or_default());
        let checked = definition.and_then(|definition| Some((definition, definition.output_schema.as_ref()?)));
        let (enabled, is_error) = (mode != OutputValidation::Off, result.is_error == Some(true));
        let action = decide_output(OutputFacts { enabled, has_schema: checked.is_some(), is_error });
        let (OutputAction::Check, Some((definition, schema))) = (action, checked) else { return Ok(result) };

        let warn = |cause| self.session.warn(messages::schema_unusable(name, cause));
        let validator = definition.validator.get_or_init(|| Validator::compile(schema).map_err(warn).ok());
        let cause = match (validator, &result.structured_content) {
            (None, _) => None,
            (Some(_), None) => Some(messages::no_structured_content()),
            (Some(validator), Some(content)) => validator.check(content).err(),
        };
        let Some(cause) = cause else { return Ok(result) };
        let error = messages::output_mismatch(name, cause);
        if mode == OutputValidation::Warn {
            self.session.warn(error.to_string());
            return Ok(result);
        }
        self.forget(notifications::TOOLS_CHANGED);
        Err(error.with_result(result))
    }
}

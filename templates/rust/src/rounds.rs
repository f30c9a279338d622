//! Sends a request, and sends it again with answers for as long as the server asks for input.

use std::sync::Arc;

use tokio::time::sleep;

use crate::generated::decisions::{RoundAction, RoundFacts, decide_round};
use crate::generated::messages;
use crate::input::requests_in;
use crate::json::member;
use crate::operation::{Operation, Route};
use crate::params::Params;
use crate::read::Wire;
use crate::result::{Step, decode, read_step};
use crate::session::Session;
use crate::types::InputRequiredResult;
use crate::{CallOptions, Result};

/// The result that ended a call's rounds.
pub(crate) struct Answer<R> {
    /// Absent if the call became a task.
    pub result: Option<R>,
    pub raw: String,
    pub had_rounds: bool,
}

impl Session {
    pub async fn converse<R: Wire>(
        self: &Arc<Self>,
        operation: &Operation<R>,
        route: &Route<'_>,
        params: &Params,
        options: &CallOptions<'_>,
    ) -> Result<Answer<R>> {
        let (mut rounds, mut answered) = (0, None);
        loop {
            let raw = self.exchange(route, answered.as_ref().unwrap_or(params), options).await?;
            match read_step(operation, &raw, &self.rpc.callbacks)? {
                Step::Done(result) => return Ok(Answer { result: Some(result), raw, had_rounds: rounds > 0 }),
                Step::Task => return Ok(Answer { result: None, raw, had_rounds: rounds > 0 }),
                Step::NextRound => {}
            }
            // Boxed, so that a call without rounds does not carry its state.
            answered = Some(Box::pin(self.next_round(route.method, params.clone(), &raw, rounds)).await?);
            rounds += 1;
        }
    }

    /// Adds the answers and the state to the params of the first request.
    async fn next_round(&self, method: &str, mut params: Params, raw: &str, rounds: usize) -> Result<Params> {
        let has_state = decode::<InputRequiredResult>(method, raw)?.request_state.is_some();
        let (requests, limit) = (requests_in(raw), self.settings().max_input_rounds);
        match decide_round(RoundFacts { has_requests: !requests.is_empty(), has_state, rounds_left: rounds < limit }) {
            RoundAction::FailMalformed => return Err(messages::malformed(method, messages::nothing_asked())),
            RoundAction::FailLimit => return Err(messages::too_many_rounds(method, limit)),
            RoundAction::WaitAndResend => self.while_open(sleep(self.settings().retry_delay)).await?,
            RoundAction::AnswerAndResend => {
                params.json("inputResponses", self.while_open(self.rpc.input.answer_all(&requests)).await??);
            }
        }
        params.optional_json("requestState", member(raw, "requestState"));
        Ok(params)
    }
}

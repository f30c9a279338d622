//! Finds out which era the server speaks, and opens a connection in it.

use std::sync::Arc;

use crate::errors::Failure;
use crate::generated::constants::{
    LEGACY_VERSION, LEGACY_VERSIONS, MODERN_VERSION, SDK_NAME, SDK_VERSION, notifications,
};
use crate::generated::decisions::{
    ErrorCode, HandshakeAction, HandshakeFacts, HandshakeProbe, HandshakeReply, PostStatus, ProbeAction, ProbeFacts,
    ProbeOverlap, ProbeReply, RetryLoss, classify_error_code, classify_post_status, decide_handshake, decide_probe,
};
use crate::generated::options::timeouts;
use crate::generated::{messages, operations};
use crate::link::Link;
use crate::operation::{Operation, Timeout};
use crate::params::Params;
use crate::read::Wire;
use crate::result::read_result;
use crate::rpc::{Attempt, Handshake, Role, Rpc};
use crate::types::{
    DiscoverResult, Era, EraChoice, Implementation, InitializeRequestParams, InitializeResult, Server,
    UnsupportedVersionData,
};
use crate::{CallOptions, Error, ErrorKind, HttpDetails, Result};

enum Step {
    Probe { modern_only: bool },
    Initialize { probe: HandshakeProbe, probe_error: Option<Error> },
    Done(Arc<Link>, Box<Server>),
}

/// `remembered` is the era of the previous connection to this endpoint.
pub(crate) async fn connect(rpc: &Arc<Rpc>, remembered: Option<Era>) -> Result<(Arc<Link>, Server)> {
    rpc.carrier.open(rpc).await?;
    let mut step = if rpc.settings.era == EraChoice::Legacy || remembered == Some(Era::Legacy) {
        Step::Initialize { probe: HandshakeProbe::Skipped, probe_error: None }
    } else {
        Step::Probe { modern_only: rpc.settings.era == EraChoice::Modern }
    };
    loop {
        step = match step {
            Step::Probe { modern_only } => probe(rpc, modern_only).await?,
            Step::Initialize { probe, probe_error } => initialize(rpc, probe, probe_error).await?,
            Step::Done(link, server) => return Ok((link, *server)),
        };
    }
}

async fn probe(rpc: &Arc<Rpc>, modern_only: bool) -> Result<Step> {
    let is_http = rpc.carrier.is_http();
    let link = Link::modern(client_info(rpc), rpc.input.capabilities(true));
    let timeout = match (modern_only, is_http) {
        // With no fallback to turn to, a slow server gets the usual time.
        (true, _) => operations::DISCOVER.route.timeout,
        (false, true) => timeouts::HTTP_PROBE_TIMEOUT,
        (false, false) => timeouts::STDIO_PROBE_TIMEOUT,
    };
    let outcome = send(rpc, &operations::DISCOVER, &Params::default(), &link, Handshake::Probe, timeout).await;
    let (reply, versions) = match &outcome {
        Ok(result) => (ProbeReply::Versions, result.supported_versions.clone()),
        Err(failure) => match supported_versions(&failure.error) {
            Some(versions) => (ProbeReply::Versions, versions),
            None => (probe_reply(failure, is_http), Vec::new()),
        },
    };
    let outcome = outcome.map_err(|failure| failure.error);
    let fall_back = |probe_error| Step::Initialize { probe: handshake_probe(reply), probe_error };

    match (decide_probe(ProbeFacts { reply, overlap: overlap(&versions), modern_only }), outcome) {
        (ProbeAction::UseModern, outcome) => Ok(Step::Done(link, Box::new(modern_server(outcome.ok())))),
        (ProbeAction::Initialize, outcome) => Ok(fall_back(outcome.err())),
        (ProbeAction::RestartAndInitialize, outcome) => {
            rpc.carrier.open(rpc).await?;
            Ok(fall_back(outcome.err()))
        }
        (ProbeAction::FailNotModern, Err(error)) => Err(messages::not_modern(&error).with_details_of(error)),
        (ProbeAction::Report, Err(error)) => Err(error),
        // A result has nothing to report but its versions.
        (ProbeAction::FailVersions, _) | (ProbeAction::FailNotModern | ProbeAction::Report, Ok(_)) => {
            let ours = [&[MODERN_VERSION][..], if modern_only { &[] } else { LEGACY_VERSIONS }].concat();
            Err(messages::no_common_version(versions.join(", "), ours.join(", ")))
        }
    }
}

async fn initialize(rpc: &Arc<Rpc>, probe: HandshakeProbe, probe_error: Option<Error>) -> Result<Step> {
    let link = Link::legacy();
    let operation = &operations::INITIALIZE;
    let params = InitializeRequestParams::new(LEGACY_VERSION, rpc.input.capabilities(false), client_info(rpc));
    let outcome =
        send(rpc, operation, &Params::of(&params), &link, Handshake::Initialize, operation.route.timeout).await;
    let outcome = outcome.map_err(|failure| failure.error);

    let legacy_only = rpc.settings.era == EraChoice::Legacy;
    match (decide_handshake(HandshakeFacts { reply: handshake_reply(&outcome), probe, legacy_only }), outcome) {
        (HandshakeAction::UseLegacy, Ok(result)) => {
            link.version.get_or_init(|| result.protocol_version.clone());
            rpc.notify(&link, notifications::INITIALIZED, None, &[]).await;
            Ok(Step::Done(link, Box::new(legacy_server(result))))
        }
        (HandshakeAction::FallBackToSse, Err(error)) => match rpc.carrier.fall_back(rpc).await {
            Ok(true) => Ok(Step::Initialize { probe, probe_error }),
            Err(refusal) if refusal.kind() == ErrorKind::Blocked => Err(refusal),
            // If the URL is no event stream either, the POST's failure says more.
            _ => Err(error),
        },
        (HandshakeAction::ProbeAgain, _) => Ok(Step::Probe { modern_only: true }),
        (HandshakeAction::ReportProbe, Err(error)) => Err(probe_error.unwrap_or(error)),
        // What is left to report is the reply itself: a foreign version, or an error.
        (_, Ok(result)) => Err(messages::no_common_version(result.protocol_version, LEGACY_VERSIONS.join(", "))),
        (HandshakeAction::Report | HandshakeAction::UseLegacy | HandshakeAction::FailVersions, Err(error)) => {
            Err(error)
        }
    }
}

async fn send<R: Wire>(
    rpc: &Arc<Rpc>,
    operation: &Operation<R>,
    params: &Params,
    link: &Arc<Link>,
    handshake: Handshake,
    Timeout(timeout_option, configured): Timeout,
) -> Result<R, Failure> {
    let (method, timeout, options) = (operation.route.method, configured(&rpc.settings), &CallOptions::default());
    let attempt = Attempt { link, method, params, timeout, timeout_option, options, role: Role::Handshake(handshake) };
    Ok(read_result(operation, &rpc.request(attempt).await?, &rpc.callbacks)?)
}

fn client_info(rpc: &Rpc) -> Implementation {
    rpc.settings.client_info.clone().unwrap_or_else(|| Implementation::new(SDK_NAME, SDK_VERSION))
}

/// The versions that an unsupported-version error lists.
fn supported_versions(error: &Error) -> Option<Vec<String>> {
    if classify_error_code(error.code()?) != ErrorCode::UnsupportedVersion {
        return None;
    }
    Some(error.data()?.parse::<UnsupportedVersionData>().ok()?.supported)
}

fn probe_reply(Failure { error, loss, .. }: &Failure, is_http: bool) -> ProbeReply {
    match (loss, error.kind()) {
        (Some(_), _) if !is_http => ProbeReply::Exit,
        (Some(RetryLoss::Unsent), _) => ProbeReply::Unreachable,
        _ if error.code().map(classify_error_code) == Some(ErrorCode::ModernOnly) => ProbeReply::ModernError,
        (Some(_), _) | (None, ErrorKind::Rpc | ErrorKind::Connect | ErrorKind::InvalidResponse) => ProbeReply::Other,
        (None, ErrorKind::Auth) => ProbeReply::Unauthorized,
        (None, ErrorKind::Timeout) => ProbeReply::Silence,
        (None, _) => ProbeReply::Unreachable,
    }
}

fn overlap(versions: &[String]) -> ProbeOverlap {
    if versions.iter().any(|version| version == MODERN_VERSION) {
        ProbeOverlap::Modern
    } else if versions.iter().any(|version| LEGACY_VERSIONS.contains(&version.as_str())) {
        ProbeOverlap::Legacy
    } else {
        ProbeOverlap::None
    }
}

fn handshake_probe(reply: ProbeReply) -> HandshakeProbe {
    match reply {
        ProbeReply::Silence => HandshakeProbe::Silent,
        ProbeReply::Unauthorized => HandshakeProbe::Unauthorized,
        _ => HandshakeProbe::Answered,
    }
}

fn handshake_reply(outcome: &Result<InitializeResult>) -> HandshakeReply {
    let is_no_endpoint = |http: &HttpDetails| classify_post_status(http.status.into()) == PostStatus::NoEndpoint;
    let wants_modern = |error| supported_versions(error).is_some_and(|list| overlap(&list) == ProbeOverlap::Modern);
    match outcome {
        Ok(result) if LEGACY_VERSIONS.contains(&result.protocol_version.as_str()) => HandshakeReply::Accepted,
        Ok(_) => HandshakeReply::ForeignVersion,
        Err(error) if wants_modern(error) => HandshakeReply::WantsModern,
        Err(error) if error.kind() == ErrorKind::Rpc => HandshakeReply::Refused,
        Err(error) if error.http().is_some_and(is_no_endpoint) => HandshakeReply::NoEndpoint,
        Err(_) => HandshakeReply::Other,
    }
}

fn modern_server(result: Option<DiscoverResult>) -> Server {
    let bare = Server::new(Era::Modern, MODERN_VERSION);
    let Some(DiscoverResult { meta, capabilities, instructions, .. }) = result else { return bare };
    Server { info: meta.and_then(|meta| meta.server_info), capabilities: Some(capabilities), instructions, ..bare }
}

fn legacy_server(result: InitializeResult) -> Server {
    Server {
        info: Some(result.server_info),
        capabilities: Some(result.capabilities),
        instructions: result.instructions,
        ..Server::new(Era::Legacy, result.protocol_version)
    }
}

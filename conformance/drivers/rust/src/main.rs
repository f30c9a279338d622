//! The Rust driver. docs/conformance.md describes what it reads and writes.

mod convert;
mod dispatch;
mod remote;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sextet::types::{Json, SetLevelRequestParams};
use sextet::{CallOptions, CancellationToken, Client, Command, Endpoint, TemplateValue, expand_template};

use convert::{ErrorReport, Outcome, Strings, duration, result};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Order {
    id: u64,
    op: String,
    client: u64,
    target: u64,
    endpoint: Target,
    callbacks: Vec<String>,
    handlers: Vec<String>,
    ask: u64,
    result: Option<Json>,
    failure: Option<String>,
    text: String,
    method: String,
    params: Option<Json>,
    options: BTreeMap<String, Json>,
    r#type: String,
    value: Option<Json>,
    template: String,
    variables: BTreeMap<String, Json>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Target {
    url: Option<String>,
    tunnel: bool,
    own_client: bool,
    command: String,
    args: Vec<String>,
    env: Strings,
    inherit_env: bool,
    cwd: Option<String>,
}

impl From<Target> for Endpoint {
    fn from(target: Target) -> Self {
        let mut command = Command::new(target.command).args(target.args).inherit_env(target.inherit_env);
        for (name, value) in target.env {
            command = command.env(name, value);
        }
        if let Some(folder) = target.cwd {
            command = command.current_dir(folder);
        }
        target.url.map_or(command.into(), Endpoint::from)
    }
}

#[derive(Default)]
struct Driver {
    clients: Mutex<HashMap<u64, Client>>,
    running: Mutex<HashMap<u64, CancellationToken>>,
}

impl Driver {
    async fn handle(self: Arc<Self>, order: Order, token: CancellationToken) {
        let id = order.id;
        match self.perform(order, token).await {
            Ok(value) => report(&format!(r#""id":{id}"#), "result", value),
            Err(error) => report(&format!(r#""id":{id}"#), "error", ErrorReport::of(&*error)),
        }
        self.running.lock().unwrap().remove(&id);
    }

    async fn perform(&self, order: Order, token: CancellationToken) -> Outcome {
        match order.op.as_str() {
            "connect" => self.connect(order).await?,
            "call" => return call(&self.client(order.client)?, order, token).await,
            "cancel" => self.running.lock().unwrap().get(&order.target).into_iter().for_each(CancellationToken::cancel),
            "answer" => {
                let answer = order.result.unwrap_or_else(|| json!(null).into());
                remote::answer(order.ask, order.failure.map_or(Ok(answer), |failure| Err(failure.into())));
            }
            "deliver" => remote::tunnel_sink(order.client)?.message(&order.text),
            "hangUp" => remote::tunnel_sink(order.client)?.closed("the runner hung up"),
            "close" => self.client(order.client)?.close().await,
            "roundTrip" => return dispatch::round_trip(&order.r#type, &order.value.ok_or("no value")?),
            "expandTemplate" => return expand(order),
            other => return Err(format!("unknown op {other}").into()),
        }
        result(())
    }

    async fn connect(&self, order: Order) -> Outcome<()> {
        let mut builder = Client::builder();
        for (name, value) in &order.options {
            builder = dispatch::set_option(builder, name, value)?;
        }
        for name in &order.callbacks {
            builder = dispatch::set_callback(builder, name, order.client)?;
        }
        for name in &order.handlers {
            builder = dispatch::set_handler(builder, name, order.client)?;
        }
        if order.endpoint.own_client {
            builder = builder.http_client(remote::MarkingClient::new());
        }
        let tunnel = order.endpoint.tunnel.then(|| Endpoint::custom(remote::Tunnel(order.client)));
        let client = builder.connect(tunnel.unwrap_or_else(|| order.endpoint.into())).await?;
        self.clients.lock().unwrap().insert(order.client, client);
        Ok(())
    }

    fn client(&self, number: u64) -> Outcome<Client> {
        Ok(self.clients.lock().unwrap().get(&number).ok_or("no such client")?.clone())
    }
}

async fn call(client: &Client, order: Order, token: CancellationToken) -> Outcome {
    let options = call_options(&order)?.cancel_on(token);
    let params = order.params.unwrap_or_else(|| json!({}).into());
    let field = |key: &str| params.get(key).unwrap_or_else(|| json!(null).into());
    let text = |key: &str| field(key).parse::<String>();
    match order.method.as_str() {
        "getEra" => result(client.era()),
        "getServer" => result(&*client.server()),
        "discover" => result(client.discover().options(options).await?),
        "inspectCatalog" => result(client.inspect_catalog().options(options).await?),
        "setLogLevel" => {
            let level = params.parse::<SetLevelRequestParams>()?.level;
            result(client.set_log_level(level).options(options).await?)
        }
        "setRoots" => result(client.set_roots(field("roots").parse()?).await?),
        "startTool" => result(client.start_tool(&text("name")?, &field("arguments")).options(options).await?),
        "getTask" => result(client.get_task(&text("taskId")?).options(options).await?),
        "waitForTask" => result(client.wait_for_task(&text("taskId")?).options(options).await?),
        "subscribe" => result(client.subscribe(&text("uri")?).options(options).await?),
        "unsubscribe" => result(client.unsubscribe(&text("uri")?).options(options).await?),
        "request" => result(client.request(&text("method")?, &field("params")).options(options).await?),
        method => dispatch::call_method(client, method, &params, options).await,
    }
}

fn call_options(order: &Order) -> Outcome<CallOptions<'static>> {
    let id = order.id;
    order.options.iter().try_fold(CallOptions::default(), |options, (name, value)| {
        Ok(match name.as_str() {
            "timeout" => options.timeout(duration(value.parse()?)),
            "deadline" => options.deadline(duration(value.parse()?)),
            "progress" if value.parse()? => {
                options.on_progress(move |value| report_event("onProgress", "id", id, value))
            }
            "refresh" if value.parse()? => options.refresh(),
            "progress" | "refresh" => options,
            "headers" => value.parse::<Strings>()?.into_iter().fold(options, |all, (key, text)| all.header(key, text)),
            "meta" => {
                let members: BTreeMap<String, Json> = value.parse()?;
                members.into_iter().fold(options, |all, (key, member)| all.meta(key, member))
            }
            _ => return Err(format!("unknown call option {name}").into()),
        })
    })
}

fn expand(order: Order) -> Outcome {
    let mut variables = Vec::new();
    for (name, value) in order.variables {
        let list = value.parse::<Vec<String>>().map(TemplateValue::from);
        variables.push((name, list.or_else(|_| value.parse::<String>().map(TemplateValue::from))?));
    }
    result(expand_template(&order.template, variables)?)
}

fn report_event(event: &str, owner: &str, number: u64, value: impl Serialize) {
    report(&format!(r#""event":"{event}","{owner}":{number}"#), "value", value);
}

/// Raw JSON keeps the line breaks that a server wrote, which are only white space.
fn report(address: &str, key: &str, value: impl Serialize) {
    let value = serde_json::to_string(&value).expect("a report is JSON").replace(['\n', '\r'], " ");
    println!(r#"{{{address},"{key}":{value}}}"#);
}

fn main() -> Outcome<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let driver = Arc::new(Driver::default());
    for line in std::io::stdin().lines() {
        let order: Order = serde_json::from_str(&line?)?;
        // Registered before the task starts, so that the next order can cancel this one.
        let token = CancellationToken::new();
        driver.running.lock().unwrap().insert(order.id, token.clone());
        // What comes through a tunnel has to keep its order.
        if matches!(order.op.as_str(), "deliver" | "hangUp") {
            runtime.block_on(driver.clone().handle(order, token));
        } else {
            runtime.spawn(driver.clone().handle(order, token));
        }
    }
    let clients = std::mem::take(&mut *driver.clients.lock().unwrap());
    runtime.block_on(join_all(clients.values().map(Client::close)));
    Ok(())
}

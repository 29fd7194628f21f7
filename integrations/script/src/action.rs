use std::hash::{DefaultHasher, Hash, Hasher};

use leadwire_sdk::{
    Action, Direct, Done, EffectContext, Failure, Outcome, Prepared, Repeat, Route, expr::json,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    job::{Answer, Job, MAX_CODE_KB, MAX_INPUT_MB},
    pool, sandbox,
};

/// Work out a result with a few lines of JavaScript. The script sees only its inputs, and reaches nothing outside.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Javascript {
    /// The values that the script needs, each under a name.
    #[schemars(title = "Inputs")]
    #[serde(default)]
    inputs: Map<String, Value>,
    /// What it returns is the step's result.
    #[schemars(
        title = "Script",
        extend("x-literal" = true, "format" = "multiline", "x-in-yaml" = "It reads `inputs`, and is never a template.")
    )]
    code: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// What the script returned.
    result: Value,
    /// The lines that it logged.
    logs: Vec<String>,
}

impl Action for Javascript {
    const KEY: &str = "code.javascript";
    const TITLE: &str = "Run JavaScript";

    type Client = Direct;
    type Request = Job;
    type Output = Output;

    fn check(with: &Value) -> Outcome<()> {
        let code = with["code"].as_str().unwrap_or_default();
        if code.len() > MAX_CODE_KB * 1000 {
            return Err(Failure::invalid("/code", format!("A script may be {MAX_CODE_KB} KB long.")));
        }
        Ok(sandbox::check_syntax(code)?)
    }

    /// Each script has a lane of its own, so a slow one holds up no other.
    fn route(&self) -> Outcome<Route> {
        let mut hasher = DefaultHasher::new();
        self.code.hash(&mut hasher);
        Ok(Route { origin: Some(format!("script {:x}", hasher.finish())), ..Route::default() })
    }

    async fn prepare(self, _: &Direct, _: &EffectContext) -> Outcome<Prepared<Job>> {
        let inputs = Value::Object(self.inputs).to_string();
        if inputs.len() > MAX_INPUT_MB * 1_000_000 {
            let message = format!(
                "The inputs come to more than {MAX_INPUT_MB} MB. Give the script only the fields that it needs."
            );
            return Err(Failure::invalid("/inputs", message).titled("The script's inputs are too large"));
        }
        Ok(Prepared {
            request: Job { code: self.code, inputs },
            repeat: Repeat::Safe,
            call_key: String::new(),
        })
    }

    async fn send(_: &Direct, batch: &[&Job]) -> Outcome<Vec<Outcome<Done<Output>>>> {
        let mut verdicts = Vec::new();
        for job in batch {
            verdicts.push(verdict(pool::run(job).await?));
        }
        Ok(verdicts)
    }
}

fn verdict(Answer { logs, result }: Answer) -> Outcome<Done<Output>> {
    let unusable = |error: json::Error| {
        let failure = Failure::permanent(
            "SCRIPT_RESULT",
            format!("The script's result cannot be used: {}.", error.cause),
        );
        failure.titled("The script's result cannot be used").at("/code")
    };
    match result.map_err(Failure::from).and_then(|result| json::parse(&result).map_err(unusable)) {
        Ok(result) => Ok(Done { output: Output { result, logs }, written: None }),
        Err(failure) if logs.is_empty() => Err(failure),
        Err(failure) => Err(failure.with_value(serde_json::json!({ "logs": logs }))),
    }
}

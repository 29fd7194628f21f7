//! One script in a fresh QuickJS runtime, which has the language's own objects and nothing that reaches outside.

use rquickjs::{
    Context, Ctx, Error, Function, Promise, Runtime, Value, context::EvalOptions, convert::Coerced,
};

use crate::job::{Fault, Job, MAX_LINE_CHARS, MAX_MEMORY_MB, MAX_RESULT_MB};

const HARNESS: &str = include_str!("harness.js");
const FILE: &str = "script";
pub const STACK_BYTES: usize = 1 << 20;

fn within<T>(stack_bytes: usize, work: impl FnOnce(Ctx<'_>) -> Result<T, Fault>) -> Result<T, Fault> {
    let runtime = Runtime::new().map_err(|_| Fault::Memory)?;
    runtime.set_memory_limit(MAX_MEMORY_MB << 20);
    runtime.set_max_stack_size(stack_bytes);
    Context::full(&runtime).map_err(|_| Fault::Memory)?.with(work)
}

/// The script as a function. `before` shares its first line, so that the lines keep their numbers.
fn evaluate<'js>(ctx: &Ctx<'js>, before: &str, code: &str) -> rquickjs::Result<Function<'js>> {
    let mut options = EvalOptions::default();
    (options.strict, options.filename) = (false, Some(FILE.into()));
    ctx.eval_with_options(format!("{before}(async function () {{{code}\n}})"), options)
}

/// Reads a script without running any of it, so it is safe in the server itself.
pub fn check_syntax(code: &str) -> Result<(), Fault> {
    // All of the text is parsed before the first statement ends the evaluation.
    within(STACK_BYTES / 4, |ctx| {
        match evaluate(&ctx, "throw 0;", code).map_err(|error| fault(&ctx, error)) {
            Err(Fault::Threw { message, .. }) if message == "0" => Ok(()),
            Err(other) => Err(as_syntax(other, code)),
            Ok(_) => Ok(()),
        }
    })
}

pub fn run(job: &Job, log: impl Fn(String) + Send + 'static) -> Result<String, Fault> {
    within(STACK_BYTES, |ctx| {
        let script =
            evaluate(&ctx, "", &job.code).map_err(|error| as_syntax(fault(&ctx, error), &job.code))?;
        let finish = || {
            let log = Function::new(ctx.clone(), move |line: String| log(cut(line)))?;
            let harness: Function = ctx.eval(HARNESS)?;
            harness.call::<_, Promise>((script, job.inputs.as_str(), log))?.finish::<String>()
        };
        match finish().map_err(|error| fault(&ctx, error))? {
            result if result.len() > MAX_RESULT_MB * 1_000_000 => Err(Fault::TooLarge),
            result => Ok(result),
        }
    })
}

fn as_syntax(fault: Fault, code: &str) -> Fault {
    let Fault::Threw { message, line } = fault else { return fault };
    let message = message.trim_start_matches("SyntaxError: ").to_owned();
    match line {
        // What was found there is the end of the function around the script.
        Some(line) if line > code.split('\n').count() => {
            Fault::Syntax { message: "it ends too soon, or its brackets do not pair up".into(), line: None }
        }
        line => Fault::Syntax { message, line },
    }
}

fn fault(ctx: &Ctx<'_>, error: Error) -> Fault {
    let thrown: Value = match error {
        Error::Exception => ctx.catch(),
        Error::WouldBlock => return Fault::NeverEnds,
        Error::Allocation => return Fault::Memory,
        other => return Fault::Threw { message: other.to_string(), line: None },
    };
    // With no room even for an error, QuickJS throws null.
    let message = thrown.get::<Coerced<String>>().ok().filter(|_| !thrown.is_null());
    match message.map(|Coerced(message)| message) {
        Some(message) if !message.starts_with("InternalError: out of memory") => {
            let stack = thrown.as_exception().and_then(|exception| exception.stack()).unwrap_or_default();
            let line = stack
                .split(&format!("{FILE}:"))
                .nth(1)
                .and_then(|place| place.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
            Fault::Threw { message: cut(message.trim_start_matches("Error: ").to_owned()), line }
        }
        _ => Fault::Memory,
    }
}

fn cut(text: String) -> String {
    match text.char_indices().nth(MAX_LINE_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

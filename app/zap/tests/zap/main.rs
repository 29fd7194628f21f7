mod automap;
mod catalog;
mod compile;
mod document;
mod ids;
mod manual;
mod rehearsal;
mod schema;
mod tree;
mod walk;

use leadwire_zap::Problem;

/// The problems are exactly at these pointers, and each message has these words in it.
#[track_caller]
fn assert_problems(problems: &[Problem], expected: &[(&str, &str)]) {
    let pointers: Vec<&str> = problems.iter().map(|problem| problem.pointer.as_str()).collect();
    assert_eq!(pointers, expected.iter().map(|(pointer, _)| *pointer).collect::<Vec<_>>(), "{problems:#?}");
    for (problem, (_, words)) in problems.iter().zip(expected) {
        assert!(problem.message.contains(words), "{problem} does not say {words:?}");
    }
}

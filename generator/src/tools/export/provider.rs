//! The provider's program, served or built, started with `--inspect`. It then only reads.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tfsmith_runtime::inspect::MARK;

use crate::base::problem::Problem;

/// The provider works on several questions of a batch at once.
const BATCH: usize = 200;
const BETWEEN_REPORTS: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Value(Json),
    Error(Failure),
}

#[derive(Deserialize)]
pub struct Failure {
    pub message: String,
    /// The names and indexes that lead to the argument which it is about.
    pub path: Vec<Json>,
    /// The API itself turned the request down.
    pub is_refusal: bool,
}

pub struct Provider<'a> {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    pub progress: &'a dyn Fn(&str),
}

impl<'a> Provider<'a> {
    pub fn start(program: &Path, progress: &'a dyn Fn(&str)) -> Result<Self, Problem> {
        let mut command = Command::new(program);
        command.arg("--inspect");
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.map_err(|error| Problem::io(program, "be run", &error))?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.ok_or_else(ended)?;
        Ok(Self {
            child,
            input,
            output: BufReader::new(output),
            progress,
        })
    }

    /// Configures it from the environment, and gives the names of its resources.
    pub fn configure(&mut self) -> Result<Vec<String>, Problem> {
        match self.ask(&[json!({ "ask": "configure" })])?.pop() {
            Some(Answer::Value(names)) => serde_json::from_value(names).map_err(|_| ended()),
            Some(Answer::Error(failure)) => Err(Problem::new(
                "the environment",
                failure.message,
                "correct the provider's variables",
            )),
            None => Err(ended()),
        }
    }

    /// The answer to a question about each item. `work` names all of that in reports of progress.
    pub fn ask_each<T>(
        &mut self,
        work: &str,
        items: &[T],
        question: impl Fn(&T) -> Json,
    ) -> Result<Vec<Answer>, Problem> {
        let (mut answers, mut reported) = (Vec::new(), Instant::now());
        for batch in items.chunks(BATCH) {
            if reported.elapsed() > BETWEEN_REPORTS {
                (self.progress)(&format!("{work}: {} of {}", answers.len(), items.len()));
                reported = Instant::now();
            }
            answers.extend(self.ask(&Vec::from_iter(batch.iter().map(&question)))?);
        }
        Ok(answers)
    }

    fn ask(&mut self, questions: &[Json]) -> Result<Vec<Answer>, Problem> {
        let line = format!("{}\n", Json::from(questions));
        self.input.write_all(line.as_bytes()).map_err(|_| ended())?;
        let mut lines = (&mut self.output).split(b'\n').map_while(Result::ok);
        let line = lines.find(|line| line.starts_with(MARK.as_bytes()));
        serde_json::from_slice(&line.ok_or_else(ended)?[MARK.len()..]).map_err(|_| ended())
    }
}

impl Drop for Provider<'_> {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn ended() -> Problem {
    Problem::new(
        "the provider",
        "ended without an answer, so nothing was written",
        "see its messages above. If its runtime is older than tfsmith, run `tfsmith gen`",
    )
}

//! Runs and times one Rust detector for `benches/run.py`, an image at a time, so that the driver
//! can let it take turns with the detectors that run in Python.

mod contender;
mod protocol;

use std::{env, error::Error, io, process::ExitCode};

use contender::Contender;
use klboost::InstructionSet;

const USAGE: &str = "usage: klboost-bench-worker instruction-sets
       klboost-bench-worker klboost INSTRUCTION_SET MIN_SIZE|default [MODEL]
       klboost-bench-worker rustface WEIGHTS";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<()> {
    match *arguments {
        ["instruction-sets"] => {
            InstructionSet::available().iter().for_each(|set| println!("{set}"));
            Ok(())
        }
        ["klboost", set, min_size] => serve(Contender::klboost(set, min_size, None)?),
        ["klboost", set, min_size, model] => serve(Contender::klboost(set, min_size, Some(model))?),
        ["rustface", weights] => serve(Contender::rustface(weights)?),
        _ => Err(USAGE.into()),
    }
}

fn serve(mut contender: Contender) -> Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    while let Some(request) = protocol::read_request(&mut input)? {
        protocol::write_reply(&mut output, &contender.run(&request))?;
    }
    Ok(())
}

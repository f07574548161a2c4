//! `tittat plan`: prints the instructions that the engine runs.

use serde_json::json;

use super::args::{Common, GameArgs};
use super::{Exit, Failure, output};

pub(super) fn run(args: GameArgs, common: &Common) -> Result<Exit, Failure> {
    let plan = args.open()?.plan_text();
    if common.json {
        output::print_json(&json!({ "plan": plan }));
    } else {
        output::println(
            plan.as_deref().map_or("These rules have no plan, and are played the slow way.", str::trim_end),
        );
    }
    Ok(Exit::Done)
}

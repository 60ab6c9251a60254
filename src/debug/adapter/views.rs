//! What the editor shows of a stop: threads, the stack, variables and expressions.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::wire::Request;
use super::{RUNNING_THREAD, arguments};
use crate::console::{Branch, CallId, Inspector, Root, Site, Variable};
use crate::debug::Scripts;
use crate::debug::debugger::Stop;
use crate::replay::Deck;
use crate::wording::shortened;

/// The things that the editor has been given numbers for, from 1. They last for one stop.
#[derive(Default)]
pub struct Views {
    calls: Vec<CallId>,
    branches: Vec<Branch>,
}

/// All that these requests take.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Asked {
    thread_id: u64,
    start_frame: usize,
    frame_id: Option<usize>,
    variables_reference: usize,
    expression: String,
    name: String,
}

/// A coroutine's identity is far above the running thread's number.
pub fn threads(coroutines: &[(u64, String)]) -> Value {
    let all =
        [(RUNNING_THREAD, "The game")].into_iter().chain(coroutines.iter().map(|(id, name)| (*id, name.as_str())));
    json!({ "threads": all.map(|(id, name)| json!({ "id": id, "name": name })).collect::<Vec<_>>() })
}

fn numbered<T>(items: &mut Vec<T>, item: T) -> usize {
    items.push(item);
    items.len()
}

fn ask<T>(
    stop: &Stop,
    deck: &mut Deck,
    question: impl FnOnce(&mut Inspector) -> Result<T, String>,
) -> Result<T, String> {
    stop.ask(deck, question).unwrap_or_else(|| Err("the game cannot be looked at here".into()))
}

impl Views {
    pub fn answer(
        &mut self,
        request: &Request,
        stop: &Stop,
        deck: &mut Deck,
        (root, scripts): (&Path, &Scripts),
    ) -> Result<Value, String> {
        let asked: Asked = arguments::<Option<_>>(request)?.unwrap_or_default();
        let call = asked.frame_id.and_then(|number| self.calls.get(number.wrapping_sub(1)).copied());
        let branch =
            self.branches.get(asked.variables_reference.wrapping_sub(1)).cloned().ok_or("there are no such variables");
        match request.command.as_str() {
            "threads" => ask(stop, deck, |game| {
                let name = |id| Some((id, format!("A coroutine in {}", scripts.function_name(game.calls(id).last()?))));
                Ok(threads(&game.coroutines().into_iter().filter_map(name).collect::<Vec<_>>()))
            }),
            "stackTrace" => {
                let thread = if asked.thread_id == RUNNING_THREAD { 0 } else { asked.thread_id };
                let sites = ask(stop, deck, |game| Ok(game.calls(thread)))?;
                let frame = |(level, site)| {
                    describe_call(numbered(&mut self.calls, CallId { thread, level }), site, root, scripts)
                };
                let frames: Vec<Value> = sites.iter().enumerate().skip(asked.start_frame).map(frame).collect();
                Ok(json!({ "stackFrames": frames, "totalFrames": sites.len() }))
            }
            "scopes" => Ok(self.scopes(call.ok_or("there is no such call")?)),
            "variables" => {
                let branch = branch?;
                let variables = ask(stop, deck, |game| game.variables(&branch))?.into_iter().enumerate();
                Ok(
                    json!({ "variables": variables.map(|(turn, it)| self.describe(&branch, turn, it)).collect::<Vec<_>>() }),
                )
            }
            "evaluate" => {
                let branch = Branch { root: Root::Expression(asked.expression, call), turns: Vec::new() };
                let results = ask(stop, deck, |game| game.variables(&branch))?;
                let text = results.iter().map(|result| result.value.as_str()).collect::<Vec<_>>().join(", ");
                let first =
                    results.into_iter().next().map(|first| self.describe(&branch, 0, first)).unwrap_or_default();
                Ok(json!({ "result": text, "variablesReference": first["variablesReference"] }))
            }
            "dataBreakpointInfo" => {
                let branch = branch?;
                let variables = ask(stop, deck, |game| game.variables(&branch))?;
                Ok(match variables.into_iter().rfind(|variable| variable.name == asked.name).and_then(|it| it.spot) {
                    Some(spot) => {
                        json!({ "dataId": json!([asked.name, spot]).to_string(), "description": asked.name, "accessTypes": ["write"] })
                    }
                    None => {
                        json!({ "dataId": null, "description": "Only a field, a global or an upvalue can be watched" })
                    }
                })
            }
            command => Err(format!("this debugger has no request \"{}\"", shortened(command))),
        }
    }

    fn scopes(&mut self, call: CallId) -> Value {
        let roots = [
            ("Locals", Root::Locals(call)),
            ("Upvalues", Root::Upvalues(call)),
            ("Globals", Root::Globals),
            ("Entities", Root::Entities),
        ];
        let scopes = roots.map(|(name, root)| {
            let number = numbered(&mut self.branches, Branch { root, turns: Vec::new() });
            json!({ "name": name, "variablesReference": number, "expensive": false })
        });
        json!({ "scopes": scopes })
    }

    fn describe(&mut self, parent: &Branch, turn: usize, variable: Variable) -> Value {
        let branch = || Branch { root: parent.root.clone(), turns: [&parent.turns[..], &[turn]].concat() };
        let number = if variable.has_children { numbered(&mut self.branches, branch()) } else { 0 };
        json!({ "name": variable.name, "value": variable.value, "variablesReference": number })
    }
}

fn describe_call(id: usize, site: &Site, root: &Path, scripts: &Scripts) -> Value {
    let name = scripts.function_name(site);
    match site {
        Site::Line { file, line, .. } => {
            let source = json!({ "name": file, "path": root.join(file).components().collect::<std::path::PathBuf>().to_string_lossy() });
            json!({ "id": id, "name": name, "source": source, "line": line, "column": 1 })
        }
        Site::Builtin(_) => json!({ "id": id, "name": name, "line": 0, "column": 0, "presentationHint": "subtle" }),
    }
}

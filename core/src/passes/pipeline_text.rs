//! The text of a pipeline: `builtin.module(func.func(cse, canonicalize{max-rewrites=100}), symbol-dce)`.

use super::pipeline::ANY;
use super::{PassDef, Pipeline, SendPipeline};
use crate::ir::{Context, Diagnostic, Result};
use crate::{ensure, error};

const MAX_NESTING: usize = 100;

impl Pipeline {
    /// Reads a pipeline as `--pass-pipeline` takes it.
    ///
    /// # Errors
    /// If it is malformed, or names a pass, an option or an op that does not exist.
    pub fn parse(cx: &Context, text: &str) -> Result<Pipeline> {
        read(cx, text)?.into_pipeline().map_err(|error| error.in_context(cx))
    }
}

pub(super) fn read(cx: &Context, text: &str) -> Result<SendPipeline> {
    Reader { rest: text }.pipeline(cx).map_err(|error| error.in_context(cx))
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn pipeline(&mut self, cx: &Context) -> Result<SendPipeline> {
        let root = self.name()?;
        ensure!(
            self.eat('('),
            "a pipeline starts with the op that it runs on, as in 'builtin.module({root})'"
        );
        // The ops whose parentheses are open, the root first.
        let mut open = vec![op_name(cx, root)?];
        let mut pipeline = SendPipeline { root: Some(root.to_owned()), steps: Vec::new() };
        let mut is_first = true;
        while !open.is_empty() {
            if self.eat(')') {
                open.pop();
                is_first = false;
                continue;
            }
            if !is_first && !self.eat(',') {
                return Err(self.expected("',' or ')'"));
            }
            let name = self.name()?;
            is_first = self.eat('(');
            if is_first {
                ensure!(open.len() < MAX_NESTING, "a pipeline can't nest more than {MAX_NESTING} deep");
                open.push(op_name(cx, name)?);
            } else {
                let def = PassDef::named(name)?;
                let options = self.options()?.to_owned();
                pipeline.steps.push((open[1..].to_vec(), Box::new(move || def.instantiate(&options))));
            }
        }
        if !self.rest.trim().is_empty() {
            return Err(self.expected("nothing more"));
        }
        Ok(pipeline)
    }

    fn eat(&mut self, punctuation: char) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(punctuation) else { return false };
        self.rest = rest;
        true
    }

    fn name(&mut self) -> Result<&'a str> {
        let text = self.rest.trim_start();
        let end = text.find(|c: char| c.is_whitespace() || "(){},".contains(c)).unwrap_or(text.len());
        if end == 0 {
            return Err(self.expected("the name of a pass or an op"));
        }
        self.rest = &text[end..];
        Ok(&text[..end])
    }

    /// What stands between braces, if any follow.
    fn options(&mut self) -> Result<&'a str> {
        if !self.eat('{') {
            return Ok("");
        }
        let text = self.rest;
        let mut depth = 0;
        let mut quote = None;
        for (at, each) in text.char_indices() {
            match each {
                _ if quote.is_some() => quote = quote.filter(|&quote| quote != each),
                '"' | '\'' => quote = Some(each),
                '{' => depth += 1,
                '}' if depth > 0 => depth -= 1,
                '}' => {
                    self.rest = &text[at + 1..];
                    return Ok(&text[..at]);
                }
                _ => {}
            }
        }
        self.rest = "";
        Err(self.expected("'}'"))
    }

    fn expected(&self, what: &str) -> Diagnostic {
        match self.rest.trim() {
            "" => error!("expected {what} at the end of the pipeline"),
            rest => error!("expected {what} in the pipeline, found '{rest}'"),
        }
    }
}

/// An op of an unknown dialect may be in the IR, unregistered.
fn op_name(cx: &Context, name: &str) -> Result<String> {
    let is_foreign = name.split_once('.').is_some_and(|(dialect, _)| cx.dialect(dialect).is_none());
    ensure!(
        name == ANY || name.contains('.'),
        "expected an op's full name before '(', such as 'builtin.module', found '{name}'"
    );
    if name == ANY || is_foreign || cx.op(name).is_some() {
        Ok(name.to_owned())
    } else {
        Err(cx.unknown_op(name))
    }
}

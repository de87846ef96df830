//! A whole text.

use super::OpParser;
use super::ahead::MAX_ATTEMPTS;
use crate::builtin::ModuleOp;
use crate::ir::{Checkpoint, Diagnostic, InsertPoint, Ir, Location, Name, Result, Severity};
use crate::text::lexer::TokenKind;
use crate::text::{ExternalResources, ParseOptions, Parser, Source, TrailingLocation};

/// What a text held.
#[derive(Debug)]
#[non_exhaustive]
pub struct Parsed {
    /// Its one module, or a new one around its ops.
    pub module: ModuleOp,
    /// What the parser and the verifier found worth saying.
    pub warnings: Vec<Diagnostic>,
    /// What stood under `external_resources` at its end.
    pub external_resources: ExternalResources,
    /// Whether the module is a new one.
    #[cfg_attr(not(feature = "opt"), allow(dead_code))]
    pub(crate) is_module_implicit: bool,
}

/// The outcome of one pass over a text, which is yet to be verified.
struct Reading {
    module: Result<ModuleOp>,
    /// The module that was made to hold the top-level ops.
    implicit: ModuleOp,
    warnings: Vec<Diagnostic>,
    external_resources: ExternalResources,
    is_past_alias_limits: bool,
    needs_one_thread: bool,
}

const BODY_ALIASES_LOST: &str = "the aliases in unregistered types and attributes are too large to spell out, so their \
    definitions will not be printed (the limits are `Limits::alias_expansion` and `Limits::nesting`)";

impl Ir {
    /// Reads and verifies `text`. For options, warnings and a file name, use [`Ir::parse_source`].
    pub fn parse(&mut self, text: &str) -> Result<ModuleOp> {
        Ok(self.parse_source(&Source::new("<string>", text), &ParseOptions::default())?.module)
    }

    /// Reads and verifies `source`, which is text or [bytecode](crate::bytecode).
    ///
    /// # Errors
    /// If the text is malformed or the IR invalid, with any warnings before it. No new op is left then.
    pub fn parse_source(&mut self, source: &Source, options: &ParseOptions) -> Result<Parsed> {
        if let Some(bytes) = source.bytecode() {
            return self.read_bytecode(source.name(), bytes, options);
        }
        let cx = self.context().clone();
        let checkpoint = self.checkpoint();
        let mut reading = self.read(&|| Parser::new(&cx, source, options), source);
        // Aliases in unregistered bodies may be all that passes the limits. To lose those is better than to refuse the file.
        if reading.module.is_err() && reading.is_past_alias_limits && options.allow_unregistered {
            self.roll_back(checkpoint);
            let new_parser = || {
                let mut parser = Parser::new(&cx, source, options);
                parser.expands_body_aliases = false;
                parser
            };
            reading = self.read(&new_parser, source);
            if let Ok(module) = &reading.module {
                reading
                    .warnings
                    .push(Diagnostic::new(Severity::Warning, BODY_ALIASES_LOST).at(module.location(self)));
            }
        }
        let Reading { module, implicit, warnings, external_resources, .. } = reading;
        let read = match module {
            Ok(module) => {
                Ok(Parsed { module, warnings, external_resources, is_module_implicit: *module == *implicit })
            }
            Err(error) => Err(error.after(warnings)),
        };
        self.finish_reading(read, checkpoint, options)
    }

    /// Verifies what a file held. After any error, it erases all that was made since `checkpoint`.
    pub(crate) fn finish_reading(
        &mut self,
        read: Result<Parsed>,
        checkpoint: Checkpoint,
        options: &ParseOptions,
    ) -> Result<Parsed> {
        let verified = read.and_then(|mut parsed| {
            if !options.skip_verification {
                match parsed.module.verify(self) {
                    Ok(warnings) => parsed.warnings.extend(warnings),
                    Err(error) => return Err(error.after(parsed.warnings)),
                }
            }
            parsed.warnings = parsed.warnings.into_iter().map(|warning| warning.in_context(self)).collect();
            Ok(parsed)
        });
        verified.map_err(|error| {
            self.roll_back(checkpoint);
            error.in_context(self)
        })
    }

    fn read<'a>(&mut self, new_parser: &dyn Fn() -> Parser<'a>, source: &Source) -> Reading {
        let checkpoint = self.checkpoint();
        let reading = self.read_with(new_parser(), source, MAX_ATTEMPTS);
        if !reading.needs_one_thread {
            return reading;
        }
        self.roll_back(checkpoint);
        self.read_with(new_parser(), source, 0)
    }

    /// `attempts_left` is how often the parser may turn to other threads.
    fn read_with(&mut self, parser: Parser<'_>, source: &Source, attempts_left: usize) -> Reading {
        let implicit = ModuleOp::new(self);
        let location = Location::file(self, Name::new(self, source.name()), 0, 0);
        implicit.set_location(self, location);
        let mut parser = OpParser { attempts_left, ..OpParser::new(parser, self, source.text()) };
        Reading {
            module: parser.file(implicit),
            implicit,
            warnings: std::mem::take(&mut parser.warnings),
            external_resources: std::mem::take(&mut parser.external_resources),
            is_past_alias_limits: parser.is_past_alias_limits(),
            needs_one_thread: parser.needs_one_thread,
        }
    }
}

impl OpParser<'_> {
    /// Reads all ops into `implicit`, and gives that module, or else the only op if it is a module itself.
    fn file(&mut self, implicit: ModuleOp) -> Result<ModuleOp> {
        while self.top_level_item()? {}
        let mut destination = self.destination(None, implicit.body_block(self.ir));
        while !self.at(TokenKind::End) {
            if !self.top_level_item()? {
                self.items(&mut destination)?;
            }
        }
        self.check_all_defined()?;
        for (target, alias) in std::mem::take(&mut self.deferred) {
            let location = self.resolve_location(alias)?;
            self.locate_at(target, Some(TrailingLocation::Known(location)));
        }
        self.close_block_scope()?;
        implicit.or_only_module_within(self.ir)
    }
}

impl ModuleOp {
    /// This module, which was made to hold a file's ops. If they are one module, then that, and this one is erased.
    pub(crate) fn or_only_module_within(self, ir: &mut Ir) -> Result<ModuleOp> {
        let only = self.body_block(ir).first_op(ir).filter(|op| op.next(ir).is_none());
        let Some(written) = only.and_then(|op| op.cast::<ModuleOp>(ir)) else { return Ok(self) };
        written.move_to(ir, InsertPoint::Detached);
        self.erase(ir)?;
        Ok(written)
    }
}

//! Splits a line into pipelines, commands, words and redirections. As in lit, there are no variables or subshells.

use super::{Fault, Substitutions};

/// What stands before a pipeline. All three bind alike, from left to right.
#[derive(Clone, Copy)]
pub(super) enum Connector {
    /// `;`, or the start of the line.
    Always,
    And,
    Or,
}

pub(super) struct Command {
    /// Never empty.
    pub words: Vec<String>,
    pub redirections: Vec<Redirection>,
}

pub(super) enum Redirection {
    Read { path: String },
    Write { stream: Stream, path: String, append: bool },
    ErrorsToOutput,
}

pub(super) enum Stream {
    Output,
    Errors,
}

/// The pipelines of a line.
pub(super) fn parse(
    line: &str,
    substitutions: &Substitutions,
) -> Result<Vec<(Connector, Vec<Command>)>, Fault> {
    let mut reader = Reader { rest: line, substitutions };
    let mut pipelines = Vec::new();
    while !reader.rest.trim().is_empty() {
        let connector = if pipelines.is_empty() { Connector::Always } else { reader.connector()? };
        let mut commands = vec![reader.command()?];
        while !reader.peek("||") && reader.eat("|") {
            commands.push(reader.command()?);
        }
        pipelines.push((connector, commands));
    }
    Ok(pipelines)
}

struct Reader<'a> {
    rest: &'a str,
    substitutions: &'a Substitutions,
}

impl Reader<'_> {
    fn peek(&self, token: &str) -> bool {
        self.rest.trim_start().starts_with(token)
    }

    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    fn connector(&mut self) -> Result<Connector, Fault> {
        let connectors = [("&&", Connector::And), ("||", Connector::Or), (";", Connector::Always)];
        let found = connectors.into_iter().find(|(token, _)| self.eat(token));
        found
            .map(|(_, connector)| connector)
            .ok_or_else(|| Fault::unimplemented("running a command in the background, by '&',"))
    }

    fn command(&mut self) -> Result<Command, Fault> {
        let program = self.word()?.ok_or_else(|| Fault::invalid("expected a command"))?;
        let mut command = Command { words: vec![program], redirections: Vec::new() };
        loop {
            if self.redirection(&mut command.redirections)? {
                continue;
            }
            let Some(word) = self.word()? else { return Ok(command) };
            command.words.push(word);
        }
    }

    /// Reads a redirection into `all`, if one is next.
    fn redirection(&mut self, all: &mut Vec<Redirection>) -> Result<bool, Fault> {
        if self.eat("2>&1") {
            all.push(Redirection::ErrorsToOutput);
        } else if self.eat("&>") || self.eat(">&") {
            let path = self.path()?;
            if path.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(Fault::unimplemented(format!("the redirection '>&{path}'")));
            }
            all.push(Redirection::Write { stream: Stream::Output, path, append: false });
            all.push(Redirection::ErrorsToOutput);
        } else if self.eat("2>") {
            all.push(self.write(Stream::Errors)?);
        } else if self.eat(">") {
            all.push(self.write(Stream::Output)?);
        } else if self.eat("<") {
            all.push(Redirection::Read { path: self.path()? });
        } else if let [number @ b'0'..=b'9', b'<' | b'>', ..] = self.rest.trim_start().as_bytes() {
            return Err(Fault::unimplemented(format!("redirecting the stream {}", char::from(*number))));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Reads what follows a `>`.
    fn write(&mut self, stream: Stream) -> Result<Redirection, Fault> {
        let append = self.rest.starts_with('>') && self.eat(">");
        Ok(Redirection::Write { stream, path: self.path()?, append })
    }

    fn path(&mut self) -> Result<String, Fault> {
        self.word()?.ok_or_else(|| Fault::invalid("expected a file to redirect to or from"))
    }

    /// Reads a word, if one is next.
    fn word(&mut self) -> Result<Option<String>, Fault> {
        self.rest = self.rest.trim_start();
        let length = self.rest.len();
        let mut word = String::new();
        while !self.rest.starts_with(|next: char| next.is_whitespace() || "|&;<>".contains(next))
            && let Some(letter) = self.next()
        {
            match letter {
                '\'' | '"' => self.quoted(letter, &mut word)?,
                '\\' => word.extend(self.next()),
                _ => word.push(letter),
            }
        }
        if self.rest.len() == length { Ok(None) } else { self.substitutions.expand(&word).map(Some) }
    }

    /// Reads up to the closing `quote`. A backslash escapes only between double quotes, and only `"`, `\` and `$`.
    fn quoted(&mut self, quote: char, word: &mut String) -> Result<(), Fault> {
        while let Some(letter) = self.next() {
            match letter {
                _ if letter == quote => return Ok(()),
                '\\' if quote == '"' && self.rest.starts_with(['"', '\\', '$']) => word.extend(self.next()),
                _ => word.push(letter),
            }
        }
        Err(Fault::Invalid(format!("the quote {quote} is not closed")))
    }

    fn next(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }
}

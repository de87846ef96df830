//! The small programs that `RUN:` lines use to move, search and compare files.
//!
//! Each gives its output, or [`Fault::Invalid`] where the real one would exit with a failure.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::{Fault, NULL_DEVICE};
use crate::tools::regex::{Fragment, Regex};

type Result<T = Vec<u8>> = std::result::Result<T, Fault>;

pub(super) fn run(program: &str, args: &[String], input: &[u8]) -> Result {
    let arguments = |known_flags| Arguments::parse(program, args, known_flags);
    match program {
        "true" | ":" => Ok(Vec::new()),
        "false" => Err(Fault::invalid("it always fails")),
        "echo" => echo(args),
        "cat" => cat(&arguments("")?, input),
        "count" => count(&arguments("")?, input),
        "diff" => compare(&arguments("u")?, input),
        "cmp" => compare(&arguments("s")?, input),
        "tee" => for_each_path(&arguments("")?, |path| fs::write(path, input)).map(|_| input.to_vec()),
        "touch" => for_each_path(&arguments("")?, |path| {
            fs::File::options().create(true).append(true).open(path).map(drop)
        }),
        "grep" => grep(args, input),
        "split-file" => split_file(&arguments("")?, input),
        "cp" => copy(&arguments("")?),
        "mkdir" => make_folders(&arguments("p")?),
        "rm" => remove(&arguments("frR")?),
        _ => Err(Fault::Unimplemented(format!(
            "the command '{program}' is not implemented; there are FileCheck, any name that ends in `opt`, not, cat, \
             cmp, count, cp, diff, echo, false, grep, mkdir, rm, split-file, tee, touch and true"
        ))),
    }
}

struct Arguments<'a> {
    /// The letters of all flags.
    flags: String,
    operands: Vec<&'a str>,
}

impl<'a> Arguments<'a> {
    fn parse(program: &str, args: &'a [String], known_flags: &str) -> Result<Arguments<'a>> {
        let mut arguments = Arguments { flags: String::new(), operands: Vec::new() };
        for arg in args {
            match arg.strip_prefix('-').filter(|letters| !letters.is_empty()) {
                Some(letters) if letters.chars().all(|letter| known_flags.contains(letter)) => {
                    arguments.flags += letters
                }
                Some(_) => return Err(Fault::unimplemented(format!("the option '{arg}' of '{program}'"))),
                None if arg.contains(['*', '?']) => {
                    return Err(Fault::unimplemented(format!("the wildcard in '{arg}'")));
                }
                None => arguments.operands.push(arg),
            }
        }
        Ok(arguments)
    }

    fn two_paths(&self) -> Result<[&'a str; 2]> {
        self.operands[..].try_into().map_err(|_| Fault::unimplemented("a number of files other than two"))
    }
}

fn failed_on(path: &str, cause: &io::Error) -> Fault {
    Fault::Invalid(format!("'{path}': {cause}"))
}

fn read(path: &str, input: &[u8]) -> Result {
    match path {
        "-" => Ok(input.to_vec()),
        NULL_DEVICE => Ok(Vec::new()),
        _ => fs::read(path).map_err(|cause| failed_on(path, &cause)),
    }
}

fn for_each_path(arguments: &Arguments<'_>, act: impl Fn(&Path) -> io::Result<()>) -> Result {
    for path in &arguments.operands {
        act(Path::new(path)).map_err(|cause| failed_on(path, &cause))?;
    }
    Ok(Vec::new())
}

fn echo(args: &[String]) -> Result {
    let (words, end) = match args {
        [flag, words @ ..] if flag == "-n" => (words, ""),
        words => (words, "\n"),
    };
    if words.first().is_some_and(|word| word == "-e") {
        return Err(Fault::unimplemented("the option '-e' of 'echo'"));
    }
    Ok((words.join(" ") + end).into())
}

fn cat(arguments: &Arguments<'_>, input: &[u8]) -> Result {
    let mut output = if arguments.operands.is_empty() { input.to_vec() } else { Vec::new() };
    for path in &arguments.operands {
        output.extend(read(path, input)?);
    }
    Ok(output)
}

/// LLVM's `count N`, which demands that many lines.
fn count(arguments: &Arguments<'_>, input: &[u8]) -> Result {
    let found = memchr::memchr_iter(b'\n', input).count();
    match arguments.operands[..] {
        [wanted] if wanted.parse() == Ok(found) => Ok(Vec::new()),
        _ => Err(Fault::Invalid(format!("expected {} lines, found {found}", arguments.operands.join(" ")))),
    }
}

/// Tells the first line that differs, and not the whole difference.
fn compare(arguments: &Arguments<'_>, input: &[u8]) -> Result {
    let [left_path, right_path] = arguments.two_paths()?;
    if Path::new(left_path).is_dir() || Path::new(right_path).is_dir() {
        return Err(Fault::unimplemented("comparing folders"));
    }
    let left = read(left_path, input)?;
    let right = read(right_path, input)?;
    if left == right {
        return Ok(Vec::new());
    }
    let common = left.iter().zip(&right).take_while(|(a, b)| a == b).count();
    let index = memchr::memchr_iter(b'\n', &left[..common]).count();
    let line = |text: &[u8]| String::from_utf8_lossy(text).lines().nth(index).unwrap_or_default().to_owned();
    Err(Fault::Invalid(format!(
        "'{left_path}' and '{right_path}' differ from line {} on\n-{}\n+{}",
        index + 1,
        line(&left),
        line(&right)
    )))
}

/// Takes flags, a pattern and at most one file, in that order.
fn grep(args: &[String], input: &[u8]) -> Result {
    let (flags, rest) = args.split_at(args.iter().take_while(|arg| arg.starts_with('-')).count());
    let flags = Arguments::parse("grep", flags, "EFciqv")?.flags;
    let (pattern, text) = match rest {
        [pattern] => (pattern, input.to_vec()),
        [pattern, path] if !path.starts_with('-') => (pattern, read(path, input)?),
        _ => return Err(Fault::unimplemented("anything but `grep FLAGS PATTERN FILE`")),
    };
    let mut regex = grep_regex(pattern, &flags)?;
    regex.ignore_case = flags.contains('i');
    let is_selected = |line: &&[u8]| regex.find(line).is_some() != flags.contains('v');
    let lines =
        text.split_inclusive(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    let selected: Vec<&[u8]> = lines.filter(is_selected).collect();
    if selected.is_empty() && flags.contains('c') {
        return Err(Fault::unimplemented("printing a count of 0 while failing"));
    }
    if selected.is_empty() {
        return Err(Fault::invalid("no line is selected"));
    }
    Ok(if flags.contains('q') {
        Vec::new()
    } else if flags.contains('c') {
        format!("{}\n", selected.len()).into()
    } else {
        selected.iter().flat_map(|line| [line, b"\n".as_slice()]).flatten().copied().collect()
    })
}

/// The versions of `grep` differ from each other and from LLVM at the edges, so only the common ground is taken.
fn grep_regex(pattern: &str, flags: &str) -> Result<Regex> {
    let mut regex = Regex::default();
    let is_plain = !pattern.contains(['.', '[', '*', '^', '$', '\\']) && !flags.contains('E');
    if is_plain || flags.contains('F') {
        regex.push_text(pattern.as_bytes());
        return Ok(regex);
    }
    let refusal = || Fault::unimplemented(format!("the pattern '{pattern}' of 'grep'"));
    let has_odd_escape =
        pattern.split('\\').skip(1).any(|rest| !rest.starts_with(['.', '[', ']', '*', '^', '$']));
    // These are plain letters in a basic regex, and operators in an extended one.
    let is_basic_only = !flags.contains('E')
        && (pattern.contains(['+', '?', '(', ')', '{', '|'])
            || pattern.trim_matches(['^', '$']).contains(['^', '$']));
    if has_odd_escape || is_basic_only {
        return Err(refusal());
    }
    regex.push_fragment(&Fragment::parse(pattern).map_err(|_| refusal())?);
    Ok(regex)
}

/// LLVM's `split-file FILE FOLDER`, which makes a file of what follows each line like `//--- NAME`.
fn split_file(arguments: &Arguments<'_>, input: &[u8]) -> Result {
    let [from, folder] = arguments.two_paths()?;
    let text = read(from, input)?;
    let mut parts: Vec<(&str, Vec<u8>)> = Vec::new();
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let marker_start = if line.starts_with(b"//") { 2 } else { 1 };
        let Some(name) = line.get(marker_start..).and_then(|rest| rest.strip_prefix(b"--- ")) else {
            if let Some((_, content)) = parts.last_mut() {
                content.extend(line);
            }
            continue;
        };
        let name = str::from_utf8(name).unwrap_or_default().trim_end_matches(['\r', '\n']);
        if name.is_empty() || name != name.trim() || parts.iter().any(|&(other, _)| other == name) {
            return Err(Fault::Invalid(format!(
                "the name '{name}' is empty, has space around it, or is used twice"
            )));
        }
        parts.push((name, Vec::new()));
    }
    if parts.is_empty() {
        return Err(Fault::invalid("there is no line such as `//--- NAME`"));
    }
    for (name, content) in parts {
        let path = Path::new(folder).join(name);
        let written =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, content));
        written.map_err(|cause| failed_on(name, &cause))?;
    }
    Ok(Vec::new())
}

fn copy(arguments: &Arguments<'_>) -> Result {
    let [from, to] = arguments.two_paths()?;
    let mut target = Path::new(to).to_owned();
    if target.is_dir() {
        target.push(Path::new(from).file_name().unwrap_or_default());
    }
    fs::write(target, read(from, &[])?).map_err(|cause| failed_on(to, &cause))?;
    Ok(Vec::new())
}

fn make_folders(arguments: &Arguments<'_>) -> Result {
    for_each_path(arguments, |path| {
        fs::DirBuilder::new().recursive(arguments.flags.contains('p')).create(path)
    })
}

fn remove(arguments: &Arguments<'_>) -> Result {
    for_each_path(arguments, |path| {
        let is_tree = arguments.flags.contains(['r', 'R']) && path.is_dir();
        let removed = if is_tree { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        match removed {
            Err(cause) if cause.kind() == ErrorKind::NotFound && arguments.flags.contains('f') => Ok(()),
            other => other,
        }
    })
}

//! Gives any bytes to the opt tool with all dialects. What it accepts must survive printing in both syntaxes,
//! and still be valid after canonicalization.

#![no_main]

use odessa::tools::{Exit, Streams, run_opt};
use odessa_dialects as _;

const GENERIC: &str = "--mlir-print-op-generic";

/// The output, or the errors.
fn opt(flags: &[&str], mut input: &[u8]) -> Result<String, String> {
    let mut output = Vec::new();
    let mut errors = Vec::new();
    // Aliases may stand for 64 MiB by default, which is too slow to print on every run.
    let always = ["--allow-unregistered-dialect", "--limit", "alias_expansion=100000"];
    let streams = Streams { input: &mut input, output: &mut output, errors: &mut errors };
    let text = |bytes| String::from_utf8(bytes).expect("the tool writes UTF-8");
    match run_opt(always.iter().chain(flags), streams) {
        Exit::Success => Ok(text(output)),
        Exit::Failure => Err(text(errors)),
        _ => panic!("{}", text(errors)),
    }
}

#[track_caller]
fn accepted(flags: &[&str], input: &str) -> String {
    opt(flags, input.as_bytes()).unwrap_or_else(|errors| panic!("{errors}\nin\n{input}"))
}

/// The results of each affine map in `text` and the constraints of each integer set, with their heads.
fn affine_expressions(text: &str) -> Vec<&str> {
    // Only the last parenthesis of a map or a set has a `>` right after it.
    text.split("affine_").skip(1).map(|rest| rest.split_once(")>").map_or("", |(inside, _)| inside)).collect()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let custom = match opt(&[], input) {
        Ok(custom) => custom,
        Err(errors) => return assert!(errors.contains("error: "), "a refusal says why"),
    };
    let generic = opt(&[GENERIC], input).expect("the syntax of the output does not change the verdict");
    let again = accepted(&[], &custom);
    assert_eq!(accepted(&[], &generic), again);
    // As in MLIR, each read may simplify an affine expression further.
    let generic_again = accepted(&[GENERIC], &generic);
    if affine_expressions(&generic_again) == affine_expressions(&generic) {
        assert_eq!(again, custom);
        assert_eq!(generic_again, generic);
    }
    accepted(&[], &opt(&["--mlir-print-debuginfo"], input).expect("nor do locations"));
    accepted(&[], &accepted(&["--canonicalize"], &generic));
});

/// Words that tend to be edge cases, in groups that can stand for each other.
const WORDS: [&str; 4] = [
    "0 1 2 -1 63 64 255 2147483648 4294967296 9223372036854775807 -9223372036854775808 ?",
    "i0 i1 i8 i32 i64 i65 i128 si8 ui8 index f16 bf16 f32 f64 f80 f128 tf32 f4E2M1FN f8E8M0FNU f8E4M3FNUZ",
    "tensor vector memref",
    "addi subi muli divsi divui ceildivsi floordivsi remsi shli shrsi xori maxsi extsi trunci sitofp fptoui bitcast",
];

// Changing bytes seldom keeps IR valid, so half the time a word is changed wherever it stands.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let changed = random.bool().then(|| change_word(&data[..size], &mut random)).flatten();
    match changed.filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(&text);
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
});

fn change_word(text: &[u8], random: &mut fastrand::Rng) -> Option<Vec<u8>> {
    // An `x` parts the sizes of a shape, except in `index`.
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() && *byte != b'x';
    let words: Vec<_> = text.chunk_by(|a, b| is_letter(a) && is_letter(b) || [*a, *b] == *b"ex").collect();
    let group = |word: &[u8]| match word {
        [b'0'..=b'9', ..] => Some(WORDS[0]),
        _ => WORDS.into_iter().find(|group| group.split(' ').any(|each| each.as_bytes() == word)),
    };
    let old = *random.choice(words.iter().filter(|word| group(word).is_some()).collect::<Vec<_>>())?;
    let new = random.choice(group(old)?.split(' ').collect::<Vec<_>>())?.as_bytes();
    let everywhere = random.bool();
    let is_chosen = |word: &[u8]| if everywhere { word == old } else { std::ptr::eq(word, old) };
    Some(words.iter().flat_map(|&word| if is_chosen(word) { new } else { word }).copied().collect())
}

//! Files that are put together by hand: small ones that claim much, and ones that no writer would make.

use odessa::prelude::*;

use super::read;
use crate::support::assert_says;

fn numbers(numbers: &[u64]) -> Vec<u8> {
    let encode = |&number: &u64| match u8::try_from(number << 1 | 1) {
        Ok(byte) if number < 128 => vec![byte],
        _ => [&[0][..], &number.to_le_bytes()].concat(),
    };
    numbers.iter().flat_map(encode).collect()
}

/// The dialect of an entry, whether it is encoded, and its bytes.
type Entry = (u64, bool, Vec<u8>);

fn builtin(encoding: &[u64]) -> Entry {
    (0, true, numbers(encoding))
}

/// A file whose only op is called `t.op`. The attribute 0 is the unknown location, and the attribute 1 is `"op"`.
fn file(attributes: &[Entry], types: &[Entry], ops: &[u8]) -> Vec<u8> {
    let attributes = [&[builtin(&[15]), builtin(&[2, 2])], attributes].concat();
    let mut sizes = numbers(&[attributes.len() as u64, types.len() as u64]);
    let mut entries = Vec::new();
    for (dialect, is_encoded, bytes) in attributes.iter().chain(types) {
        sizes.extend(numbers(&[*dialect, 1, (bytes.len() as u64) << 1 | u64::from(*is_encoded)]));
        entries.extend(bytes);
    }
    let strings = [numbers(&[3, 3, 2, 8]), b"builtin\0t\0op\0".to_vec()].concat();
    let dialects = numbers(&[2, 0, 1 << 1, 1, 1, 1, 2 << 1]);
    let mut file = b"ML\xEFR\x0Dtest\0".to_vec();
    for (id, contents) in [(0, &strings[..]), (1, &dialects), (2, &entries), (3, &sizes), (4, ops), (8, &[1])]
    {
        file.push(id);
        file.extend(numbers(&[contents.len() as u64]));
        file.extend(contents);
    }
    file
}

/// The op at the top level, with the parts that `mask` names.
fn top_op(mask: u8, parts: &[u64]) -> Vec<u8> {
    [numbers(&[1 << 1, 0]), vec![mask], numbers(&[0]), numbers(parts)].concat()
}

/// A file whose op has the last of `attributes`, which are numbered from 2.
fn with_attributes(attributes: &[Entry], types: &[Entry]) -> Vec<u8> {
    let last = attributes.len() as u64 + 1;
    file(&[attributes, &[builtin(&[1, 1, 1, last])]].concat(), types, &top_op(1, &[last + 1]))
}

#[track_caller]
fn assert_refused(bytes: &[u8], reason: &str) {
    let error = read(&Context::new(), bytes).unwrap_err();
    assert_says(&error, "test.mlirbc:0:0: error: at byte ");
    assert_says(&error, reason);
}

#[test]
fn the_files_here_are_sound_but_for_their_faults() {
    let text = read(&Context::new(), &with_attributes(&[builtin(&[0, 2, 1, 1])], &[])).unwrap();
    assert!(text.contains(r#""t.op"() {op = ["op", "op"]}"#), "{text}");
}

#[test]
fn a_later_version_of_the_format() {
    assert_refused(b"ML\xEFR\x0F", "version 7 of MLIR's bytecode");
    assert_refused(b"module {}", "not MLIR bytecode");
}

#[test]
fn counts_that_are_only_claimed() {
    let many = 1 << 40;
    assert_refused(&with_attributes(&[builtin(&[0, many])], &[]), "items can't fit");
    assert_refused(&file(&[], &[], &top_op(2, &[many])), "items can't fit");
    assert_refused(&file(&[], &[], &top_op(16, &[many << 1])), "items can't fit");
    assert_refused(&file(&[], &[], &top_op(16, &[1 << 1, many, 0])), "items can't fit");
    assert_refused(&file(&[], &[], &top_op(16, &[1 << 1, 1, many])), "items can't fit");
    // Each of these regions alone might have so many values.
    let nested = [numbers(&[0]), vec![16], numbers(&[0, 1 << 1, 1, 5000, 1 << 1])].concat();
    let ops = [numbers(&[1 << 1]), nested.repeat(900)].concat();
    assert_refused(&file(&[], &[], &ops), "claims more regions, blocks and values than it can hold");
}

#[test]
fn constants_that_stand_for_too_much() {
    let integer = |width: u64| builtin(&[0, width << 2]);
    assert_refused(&with_attributes(&[builtin(&[8, 0, 1, 0])], &[integer(1 << 20)]), "Limits::integer_width");
    assert_refused(
        &with_attributes(&[builtin(&[17, 0, 1 << 50, 0])], &[integer(0)]),
        "Limits::alias_expansion",
    );
    let doubling: Vec<Entry> = (1..80).map(|half| builtin(&[0, 2, half, half])).collect();
    assert_refused(&with_attributes(&doubling, &[]), "Limits::alias_expansion");
}

#[test]
fn chains_that_are_too_long_or_closed() {
    assert_refused(&with_attributes(&[builtin(&[0, 1, 2])], &[]), "holds itself");
    let arrays: Vec<Entry> = (1..50_000).map(|inner| builtin(&[0, 1, inner])).collect();
    assert_refused(&with_attributes(&arrays, &[]), "Limits::nesting");
    // Read from the inside out, no step is deep.
    let all: Vec<u64> = [0, 2000].into_iter().chain(2..2002).collect();
    assert_refused(&with_attributes(&[&arrays[..2000], &[builtin(&all)]].concat(), &[]), "Limits::nesting");
}

#[test]
fn indices_of_nothing() {
    assert_refused(&file(&[], &[], &top_op(1, &[9])), "no attribute of the index 9");
    assert_refused(&file(&[], &[], &top_op(1, &[1])), "expected a dictionary");
    assert_refused(&file(&[], &[], &top_op(4, &[1, 0])), "no value of the index 0");
    assert_refused(&file(&[], &[], &top_op(8, &[1, 0])), "no block of the index 0");
    assert_refused(&file(&[], &[], &top_op(16, &[1 << 1, 1, 1, 0])), "fewer values than it says");
}

#[test]
fn an_encoding_of_an_unknown_dialect_is_not_guessed() {
    let bytes = with_attributes(&[(1, true, numbers(&[7]))], &[]);
    assert_refused(&bytes, "an attribute is in an encoding of the dialect 't', which is unknown");
    assert_refused(&bytes, "odessa-import");
}

#[test]
fn an_error_in_a_text_shows_it() {
    assert_refused(&with_attributes(&[(1, false, b"[1, ?]\0".to_vec())], &[]), "in the text `[1, ?]`");
}

#[test]
fn distinct_attributes_of_texts_without_a_comment_are_not_merged() {
    let text = (1, false, b"[distinct[0]<>]\0".to_vec());
    let text =
        read(&Context::new(), &with_attributes(&[text.clone(), text, builtin(&[0, 2, 2, 3])], &[])).unwrap();
    assert!(text.contains("[[distinct[0]<>], [distinct[1]<>]]"), "{text}");
}

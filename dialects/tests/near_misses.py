"""Makes near misses of valid IR, as MLIR prints it: an op to a line, and a region indented."""

import re

SCALARS = "i1 i8 i16 i32 i64 i0 i128 si32 ui8 index f16 bf16 f32 f64 f8E5M2 tf32 complex<f32> none !t.opaque".split()
SIZES = ["?", "?", "0", "1", "1", "2", "3", "4", "8"]
NUMBERS = ["0", "1", "2", "3", "-1", "4", "7", "100", "-9223372036854775808", "9223372036854775807"]
ATTRIBUTES = """unit|true|1 : i32|0 : i64|3 : i64|-1 : i64|2 : index|1 : ui8|1.0 : f32|"private"|"x"|@f|@a::@b|[]|[1]|[[0]]
|[{}]|[{t.a}]|[{a}]|{}|i32|() -> ()|memref<2xf32>|array<i64>|array<i64: 1>|array<i32: 1, 1>|dense<1> : tensor<2xi32>
|dense<1> : vector<1xi32>|affine_map<(d0) -> (d0)>|#arith.fastmath<fast>|#arith.overflow<nsw>|#t.opaque|#t.typed : i32
""".replace("\n", "").split("|")
ATTRIBUTE_NAMES = "t.extra extra alignment fastmath sym_name sym_visibility arg_attrs mapping value no_inline".split()
WORDS = [
    "addf addi assign maxnumf minnumf maximumf mins xori andi mulf".split(),
    "private public nested".split(),
    "read write data instr to into exact unique nofold constant true false".split(),
]

TOKEN = re.compile(r'"[^"\n]*"|[%^#!@]?[A-Za-z_][\w.$]*|[%^]?-?\d+(?:#\d+|\.\d*(?:e[-+]?\d+)?)?|->|\s+|.')
TYPE = re.compile(r"(?<![\w%#.@])(?:(?:tensor|memref|vector|complex)<|(?:[su]?i\d+|b?f\d\w*|index)(?![\w.]))")
SHAPED = re.compile(r"(tensor|memref|vector)<((?:(?:\d+|[?*]|\[\d+\])x)*)(.*)>$")
VALUE = re.compile(r"%[\w.$-]+(?:#\d+)?")
GENERIC_OP = re.compile(r'( *)(?:(%[^=]*) = )?("[\w.]+")\(([^)]*)\)')


def closing(text, start):
    """The position after the bracket that closes the one at `start`."""
    depth = 0
    for at in range(start, len(text)):
        depth += (text[at] in "<([{") - (text[at] in ">)]}" and text[at - 1 : at + 1] != "->")
        if depth == 0:
            return at + 1
    return len(text)


def items(text):
    """The entries of a list with commas."""
    found, start, at = [], 0, 0
    while at < len(text):
        if text[at] == ",":
            found.append(text[start:at].strip())
            start = at + 1
        at = closing(text, at) if text[at] in "<([{" else at + 1
    return found + [text[start:].strip()] if text.strip() else []


def type_spans(text):
    spans = []
    for match in TYPE.finditer(text):
        if not spans or match.start() >= spans[-1][1]:
            spans.append((match.start(), closing(text, match.end() - 1) if match[0][-1] == "<" else match.end()))
    return spans


def disturb(rng, entries, new):
    """Drops, adds, replaces or swaps an entry, and returns the list."""
    choice, at = rng.randrange(4) if entries else 1, rng.randrange(len(entries) or 1)
    if choice == 0:
        del entries[at]
    elif choice == 1:
        entries.insert(rng.randint(0, len(entries)), new)
    elif choice == 2:
        entries[at] = new
    else:
        entries[at], entries[-1] = entries[-1], entries[at]
    return entries


def other_number(rng, number):
    return rng.choice([str(int(number) + 1), str(int(number) - 1), rng.choice(NUMBERS)])


def other_type(rng, old):
    shaped = SHAPED.match(old)
    if not shaped or rng.random() < 0.05:
        wrappers = ["tensor<4x{}>", "vector<4x{}>", "memref<4x{}>", "tensor<*x{}>", "tensor<{}>"]
        return rng.choice(wrappers).format(old) if rng.random() < 0.25 else rng.choice(SCALARS)
    kind, sizes, (element, *rest) = shaped[1], shaped[2].split("x")[:-1], items(shaped[3]) or [""]
    choice = rng.randrange(10)
    if choice < 4:
        size = rng.choice(["[4]", "[2]", "2", "4"] if kind == "vector" else SIZES)
        sizes = disturb(rng, [size for size in sizes if size != "*"], size)
    elif choice == 4:
        element = rng.choice(SCALARS)
    elif choice == 5:
        kind, rest = rng.choice(["tensor", "memref", "vector"]), []
    elif choice == 6:
        sizes, rest = rng.choice([["*"], ["?"] * len(sizes), sizes]), []
    elif kind != "memref" or choice == 7:
        rest = rest[:-1] if rest and rng.random() < 0.5 else rest + [rng.choice(["1", "2", '"e"'])]
    elif rest and "strided" in rest[0] and rng.random() < 0.8:
        entry = rng.choice(list(re.finditer(r"-?\d+|\?", rest[0])) or [re.search("$", rest[0])])
        rest[0] = rest[0][: entry.start()] + rng.choice(SIZES) + rest[0][entry.end() :]
    else:
        dims = [f"d{index}" for index in range(len(sizes))]
        strides = ", ".join(rng.choice(["?", "1", "4"]) for _ in dims[1:]) + ", 1" * bool(dims)
        results = rng.choice([dims[::-1], [" + ".join(dims + ["s0"])], [f"{dim} mod 2" for dim in dims], dims])
        layouts = [
            f"strided<[{strides.lstrip(', ')}], offset: {rng.choice('0?1')}>",
            f"affine_map<({', '.join(dims)}){rng.choice(['', '[s0]'])} -> ({', '.join(results)})>",
        ]
        rest = [rng.choice(layouts)] + [each for each in rest if "<" not in each]
    return f"{kind}<{', '.join([''.join(size + 'x' for size in sizes) + element, *rest])}>"


def indent(line):
    return len(line) - len(line.lstrip())


def op_end(lines, at):
    """The last line of the op that starts at `at`."""
    end = at
    while end + 1 < len(lines):
        following = lines[end + 1]
        goes_on = indent(following) == indent(lines[at]) and re.match(r" *([}\]^]|case |default )", following)
        if indent(following) <= indent(lines[at]) and not goes_on:
            break
        end += 1
    return end


def op_starts(lines):
    return [at for at, line in enumerate(lines) if at and re.match(r' *(?!case |default)[%"a-z]', line)]


def thin_out(rng, lines):
    """Drops most ops of function bodies that nothing uses, so that a change is less often hidden by another."""
    body = [at for at in op_starts(lines) if indent(lines[at]) == 4]
    kept = rng.choice(body[:-1] or [0])
    for at in reversed(body):
        end = op_end(lines, at)
        defined = VALUE.findall(lines[at].split(" = ")[0]) if lines[at].lstrip().startswith("%") else []
        used = {value.split("#")[0] for value in VALUE.findall("\n".join(lines[end + 1 :]))}
        is_last = end + 1 == len(lines) or indent(lines[end + 1]) < 4
        if at != kept and not is_last and not used.intersection(defined) and rng.random() < 0.95:
            del lines[at : end + 1]


def inner_line(rng, lines):
    weights = [0.2 if indent(line) < 4 or "return" in line else 1 for line in lines]
    return rng.choices(range(len(lines)), weights)[0]


def change_signature(rng, lines, _):
    """Changes the operands or results of a generic op, and keeps the text around it well formed."""
    at = rng.choice([at for at in op_starts(lines) if GENERIC_OP.match(lines[at]) and "func.func" not in lines[at]])
    head, end = GENERIC_OP.match(lines[at]), op_end(lines, at)
    signature = re.search(r" : \((.*?)\) -> (.*)$", lines[end][lines[end].rfind(" : (") :])
    operands = list(zip(items(head[4]), items(signature[1])))
    results = items(signature[2][1:-1]) if signature[2].startswith("(") else [signature[2]]
    old_results, types = list(results), [ty for _, ty in operands] + results
    old = rng.choice(types or ["i32"])
    new, choice, suffix = other_type(rng, old), rng.randrange(6), rng.randrange(1000)
    fresh = (f"%new{suffix}", new if choice > 1 or rng.random() < 0.3 else old)
    if choice == 0:
        disturb(rng, operands, fresh)
    elif choice == 1:
        disturb(rng, results, fresh[1])
    else:
        chance = 1 if choice < 4 else 0.5
        operands = [fresh if ty == old and rng.random() < chance else (name, ty) for name, ty in operands]
        results = [new if ty == old and rng.random() < chance else ty for ty in results]
    tail = f" : ({', '.join(ty for _, ty in operands)}) -> ({', '.join(results)})"
    lines[end] = lines[end][: lines[end].rfind(" : (")] + tail
    before = [f'{head[1]}{fresh[0]} = "t.source"() : () -> ({fresh[1]})'] * (fresh in operands)
    names = f"{head[2]} = " if head[2] else ""
    if results != old_results:
        before += [f'{head[1]}{names}"t.source"() : () -> ({", ".join(old_results)})'] * bool(names)
        names = f"%r{suffix}:{len(results)} = " if results else ""
    start = f"{head[1]}{names}{head[3]}({', '.join(name for name, _ in operands)})"
    lines[at : at + 1] = before + [start + lines[at][head.end() :]]


def change_type(rng, lines, _):
    """Changes a type in one place, on one line or everywhere."""
    at = inner_line(rng, lines)
    start, end = rng.choice(type_spans(lines[at]))
    old, reach = lines[at][start:end], rng.randrange(4)
    new = other_type(rng, old)
    for index in range(len(lines)) if reach > 1 else [at]:
        for left, right in reversed(type_spans(lines[index])) if reach else [(start, end)]:
            if lines[index][left:right] == old:
                lines[index] = lines[index][:left] + new + lines[index][right:]


def change_list(rng, lines, _):
    """Changes an entry of an array, a list of values or a list of arguments."""
    at = inner_line(rng, lines)
    line = lines[at]
    opening = rng.choice(list(re.finditer(r"array(<)i\d+:? ?|([\[(])", line)))
    end = closing(line, opening.start(opening.lastindex)) - 1
    entries = items(line[opening.end() : end])
    new = rng.choice(entries + [rng.choice(NUMBERS)])
    new = re.sub(r"^%\w+:", "%added:", new)
    lines[at] = line[: opening.end()] + ", ".join(disturb(rng, entries, new)) + line[end:]


def change_attribute(rng, lines, _):
    at = inner_line(rng, lines)
    line, name, value = lines[at], rng.choice(ATTRIBUTE_NAMES), rng.choice(ATTRIBUTES)
    if opening := re.search(r"\{(?=\w)", line):
        end = closing(line, opening.start()) - 1
        entries = items(line[opening.end() : end])
        if rng.random() < 0.7:
            name = entries.pop(rng.randrange(len(entries))).split(" = ")[0]
        entries += [f"{name} = {value}"] * (rng.random() < 0.75)
        lines[at] = line[: opening.end()] + ", ".join(entries) + line[end:]
    else:
        place = rng.choice([match.start() for match in re.finditer(r" : |$", line)])
        lines[at] = f"{line[:place]} {{{name} = {value}}}{line[place:]}"


def change_token(rng, lines, valid):
    """Replaces a number, a name or a keyword with one of its kind."""
    at = inner_line(rng, lines)
    tokens = TOKEN.findall(lines[at])
    index = rng.choice([index for index, token in enumerate(tokens) if re.search(r"\w", token)])
    old = tokens[index]
    if re.fullmatch(r"-?\d+", old):
        tokens[index] = other_number(rng, old)
    elif old[0] in "%^@":
        tokens[index] = rng.choice([token for token in TOKEN.findall("\n".join(lines)) if token[0] == old[0]])
    elif "." in old:
        dialect = old.split(".")[0] if rng.random() < 0.8 else old[0] * (old[0] == '"')
        names = [token for token in TOKEN.findall(rng.choice(valid) + "\n".join(lines)) if "." in token]
        tokens[index] = rng.choice([name for name in names if name.startswith(dialect)])
    else:
        tokens[index] = rng.choice(rng.choice([group for group in WORDS if old in group]))
    lines[at] = "".join(tokens)


def break_syntax(rng, lines, _):
    at = inner_line(rng, lines)
    tokens = TOKEN.findall(lines[at])
    lines[at] = "".join(disturb(rng, tokens, rng.choice(tokens + ["\n", ",", " ()", " {}"])))


def move_op(rng, lines, valid):
    """Drops, repeats or moves an op, which is often a terminator, or brings in one from elsewhere."""
    at = rng.choice(op_starts(lines))
    end, choice = op_end(lines, at) + 1, rng.randrange(5)
    op = lines[at:end]
    if choice < 3:
        del lines[at:end]
    if choice == 2:
        pool = [line for line in rng.choice(valid).split("\n") if "%" not in line and indent(line) > 2]
        lines.insert(at, rng.choice([line for line in pool if "{" not in line] + ['"t.end"() : () -> ()']))
    elif choice > 0:
        place = rng.choice([*op_starts(lines), at])
        lines[place:place] = [re.sub(r"^( *%\w+)", r"\1_again", op[0]) if choice > 2 else op[0], *op[1:]]


def change_region(rng, lines, _):
    """Empties a region, or adds a region, a block or a block argument."""
    at = rng.choice([at for at, line in enumerate(lines) if line.endswith("{") and (at > 1 or rng.random() < 0.1)])
    end = next(end for end in range(at + 1, len(lines)) if re.match(" " * indent(lines[at]) + "}", lines[end]))
    choice = rng.randrange(5)
    if choice == 0:
        lines[at + 1 : end] = rng.choice([[], ["^empty:"], lines[at + 1 : at + 2]])
    elif choice == 1:
        lines[end:end] = ["}, {", *rng.choice([[], lines[at + 1 : end]])]
    elif choice == 2:
        lines[end:end] = ["^added:", *rng.choice([[], lines[end - 1 : end]])]
    elif choice == 3 and lines[at + 1].lstrip().startswith("^"):
        del lines[at + 1]
    else:
        lines.insert(at + 1, f"^added(%added: {rng.choice(SCALARS)}):")


CHANGES = {
    change_signature: 8,
    change_type: 5,
    change_list: 3,
    change_attribute: 3,
    change_token: 4,
    break_syntax: 1,
    move_op: 2,
    change_region: 1,
}


def near_miss(rng, valid):
    """One of the texts in `valid`, changed."""
    while True:
        lines = rng.choice(valid).split("\n")
        thin_out(rng, lines)
        original = list(lines)
        try:
            for change in rng.choices(list(CHANGES), CHANGES.values(), k=rng.choice([1, 1, 1, 2])):
                change(rng, lines, valid)
        except (IndexError, TypeError, StopIteration, ValueError):
            continue  # The text has no place for this change.
        if lines != original:
            return "\n".join(lines) + "\n"

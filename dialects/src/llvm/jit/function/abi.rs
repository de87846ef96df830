//! How values go into and out of a function: as LLVM passes them, so that compiled C and this code can call each other.
//!
//! An aggregate goes part by part. A narrow integer takes 32 bits, a 16-bit float the low half of an `f32`, and a vector
//! as many float registers as its bits fill. A result that needs too many registers goes through a hidden pointer.

use std::rc::Rc;

use cranelift_codegen::ir::{self as clif, AbiParam, ArgumentPurpose, InstBuilder, types};
use odessa::prelude::*;

use super::{Lanes, empty_signature};
use crate::llvm::CConv;
use crate::llvm::jit::emit::{Code, Number};
use crate::llvm::jit::shapes::{Lane, Part, Shape};
use crate::llvm::jit::{Env, unsupported};
use crate::shared::integers::Sign;

/// How many registers of each kind a result may take.
const INT_RESULTS: usize = 3;
const FLOAT_RESULTS: usize = 2;
/// The caller's copy of an argument takes a multiple of this many bytes.
const STACK_WORD: u64 = 8;
const MAX_BYTES_BY_VALUE: u64 = 1 << 24;

/// The parameters and the result of one function or call.
pub(super) struct Convention {
    pub signature: clif::Signature,
    parameters: Vec<Passing>,
    result: Passing,
    /// The size and the alignment of a result that goes through a hidden pointer.
    result_space: Option<(u64, u64)>,
}

struct Passing {
    shape: Rc<Shape>,
    /// How a narrow integer is extended.
    sign: Sign,
    /// For a pointer that is `byval`: how many bytes the callee gets a copy of.
    copied_bytes: Option<u64>,
}

impl Convention {
    /// `holders` are the ops whose attributes describe the parameters: a function, or a call and then its callee.
    pub fn new(parameters: &[Type], result: Option<Type>, holders: &[Op], env: Env<'_>) -> Result<Self> {
        let convention = env.fields(holders[0]).read::<CConv>("CConv").unwrap_or(CConv::C);
        // Only LLVM's own output calls by the last three, so they may be like C's here.
        if !matches!(convention, CConv::C | CConv::Fast | CConv::Cold | CConv::Tail) {
            return Err(unsupported(format_args!("calling convention '{convention}'")));
        }
        let attribute = |list: &str, index: usize, name: &str| {
            let mut dictionaries = holders.iter().filter_map(|&op| env.fields(op).list(list).get(index));
            dictionaries
                .find_map(|dictionary| dictionary.get::<odessa::DictionaryAttr>(env.ir)?.get(env.ir, name))
        };
        let sign =
            |list, index| attribute(list, index, "llvm.signext").map_or(Sign::Unsigned, |_| Sign::Signed);

        let mut signature = empty_signature(env)?;
        let shape = result.map(|ty| env.shapes.of(ty)).transpose()?.unwrap_or_default();
        let result_registers = registers(&shape);
        let mut result_space = None;
        match result {
            Some(ty) if !fits_as_result(&result_registers) => {
                let layout = env.shapes.layout(ty)?;
                result_space = Some((layout.stride(), layout.alignment()));
                signature.params.push(AbiParam::special(types::I64, ArgumentPurpose::StructReturn));
            }
            _ => signature.returns.extend(result_registers.into_iter().map(AbiParam::new)),
        }

        let mut passings = Vec::new();
        for (index, &ty) in parameters.iter().enumerate() {
            let pointee = attribute("arg_attrs", index, "llvm.byval").and_then(|ty| ty.as_type(env.ir));
            let copied_bytes = pointee.map(|ty| env.shapes.layout(ty)).transpose()?.map(|it| it.stride());
            let passing = Passing { shape: env.shapes.of(ty)?, sign: sign("arg_attrs", index), copied_bytes };
            let is_pointer = passing.shape.lanes == [Lane::WORD];
            let is_for_result =
                index == 0 && result.is_none() && attribute("arg_attrs", 0, "llvm.sret").is_some();
            match copied_bytes {
                Some(bytes) if is_pointer => signature.params.push(copied_argument(bytes)?),
                Some(_) => bail!("can't be compiled, since only a pointer can be 'llvm.byval'"),
                None if is_pointer && is_for_result => {
                    signature.params.push(AbiParam::special(types::I64, ArgumentPurpose::StructReturn))
                }
                None => signature.params.extend(registers(&passing.shape).into_iter().map(AbiParam::new)),
            }
            passings.push(passing);
        }
        let result = Passing { shape, sign: sign("res_attrs", 0), copied_bytes: None };
        Ok(Convention { signature, parameters: passings, result, result_space })
    }

    /// In the callee: the hidden pointer for the result if there is one, and the lanes of each parameter.
    pub fn receive(
        &self,
        code: &Code<'_>,
        registers: Vec<clif::Value>,
    ) -> (Option<Number>, Vec<Vec<Number>>) {
        let mut registers = &registers[..];
        let pointer = self.result_space.and_then(|_| registers.split_off_first());
        let pointer = pointer.map(|&register| Number { register, lane: Lane::WORD });
        (pointer, self.parameters.iter().map(|passing| passing.unpack(code, &mut registers)).collect())
    }

    /// In the callee: returns `result`.
    pub fn give_back(&self, code: &Code<'_>, result: &[Number], pointer: Option<Number>) {
        let mut registers = Vec::new();
        match pointer {
            Some(pointer) => code.store_value(&self.result.shape, result, pointer),
            None => self.result.pack(code, result, &mut registers),
        }
        code.leave(&registers);
    }

    /// In the caller: the lanes of the result, where `call` takes the registers of the arguments and gives those of the result.
    pub fn call(
        &self,
        code: &Code<'_>,
        arguments: &[Lanes],
        call: impl FnOnce(&[clif::Value]) -> Vec<clif::Value>,
    ) -> Vec<Number> {
        let space = self.result_space.map(|(size, alignment)| code.stack_space(size, alignment));
        let mut registers = Vec::from_iter(space.map(|pointer| pointer.register));
        for (passing, lanes) in self.parameters.iter().zip(arguments) {
            match passing.copied_bytes {
                // Cranelift copies whole words, which must not reach beyond the original.
                Some(bytes) if bytes == 0 || !bytes.is_multiple_of(STACK_WORD) => {
                    let padded = code.stack_space(bytes + STACK_WORD, STACK_WORD);
                    code.call_library("memcpy", &[padded, lanes[0], code.word(bytes)], None);
                    registers.push(padded.register);
                }
                _ => passing.pack(code, lanes, &mut registers),
            }
        }
        let results = call(&registers);
        match space {
            Some(pointer) => code.load_value(&self.result.shape, pointer),
            None => self.result.unpack(code, &mut &results[..]),
        }
    }
}

fn copied_argument(bytes: u64) -> Result<AbiParam> {
    if !cfg!(target_arch = "x86_64") || bytes > MAX_BYTES_BY_VALUE {
        return Err(unsupported(format_args!("way to pass {bytes} bytes as 'llvm.byval' on this machine")));
    }
    let size = bytes.max(1).next_multiple_of(STACK_WORD) as u32;
    Ok(AbiParam::special(types::I64, ArgumentPurpose::StructArgument(size)))
}

fn fits_as_result(registers: &[clif::Type]) -> bool {
    let words: usize =
        registers.iter().filter(|ty| ty.is_int()).map(|ty| ty.bytes().div_ceil(8) as usize).sum();
    words <= INT_RESULTS && registers.iter().filter(|ty| !ty.is_int()).count() <= FLOAT_RESULTS
}

fn registers(shape: &Shape) -> Vec<clif::Type> {
    shape.parts.iter().flat_map(|&part| registers_of(part)).collect()
}

fn registers_of(part: Part) -> Vec<clif::Type> {
    match part.lane {
        _ if part.is_vector && part.bits() > 64 => vec![types::I64X2; part.bits().div_ceil(128)],
        _ => vec![carrier(part).register()],
    }
}

/// The number that holds all of a part that takes one register, and that is not a vector of over 64 bits.
fn carrier(part: Part) -> Lane {
    match part.lane {
        _ if part.is_vector => Lane::F64,
        Lane::Half | Lane::Brain => Lane::F32,
        Lane::Int(width) => Lane::Int(width.next_power_of_two().max(32)),
        float => float,
    }
}

impl Passing {
    fn pack(&self, code: &Code<'_>, mut numbers: &[Number], registers: &mut Vec<clif::Value>) {
        for &part in &self.shape.parts {
            let own = numbers.split_off(..part.count).unwrap_or_default();
            if part.is_vector && part.bits() > 64 {
                let words = code.repack(own, &vec![Lane::WORD; 2 * registers_of(part).len()]);
                registers.extend(words.chunks(2).map(|pair| {
                    let low =
                        code.add_instruction(|ins| ins.scalar_to_vector(types::I64X2, pair[0].register));
                    code.add_instruction(|ins| ins.insertlane(low, pair[1].register, 1))
                }));
            } else if let Lane::Int(width) = carrier(part) {
                registers.push(code.resize_as(own[0], width, self.sign).register);
            } else {
                registers.push(code.repack(own, &[carrier(part)])[0].register);
            }
        }
    }

    fn unpack(&self, code: &Code<'_>, registers: &mut &[clif::Value]) -> Vec<Number> {
        let mut numbers = Vec::new();
        for &part in &self.shape.parts {
            let own = registers.split_off(..registers_of(part).len()).unwrap_or_default();
            let mut carriers = Vec::new();
            for &register in own {
                if part.is_vector && part.bits() > 64 {
                    carriers.extend(
                        [0, 1].map(|half| code.emit(Lane::WORD, |ins| ins.extractlane(register, half))),
                    );
                } else {
                    carriers.push(Number { register, lane: carrier(part) });
                }
            }
            numbers.extend(code.repack(&carriers, &part.lanes()));
        }
        numbers
    }
}

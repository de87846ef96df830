// Gives the module standard input as its text, and prints what it makes of that.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const { memory, text, optimise } = instance.exports;
const input = readFileSync(0);
const start = text(input.length);
new Uint8Array(memory.buffer, start, input.length).set(input);
const length = optimise();
const output = text(0);
process.stdout.write(new Uint8Array(memory.buffer, output, length).slice());

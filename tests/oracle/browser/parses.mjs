// Reads a script from each line of input, as a JSON string, and prints whether it parses as a module. It runs none.
import { createInterface } from "node:readline";
import vm from "node:vm";

for await (const line of createInterface({ input: process.stdin })) {
  try {
    new vm.SourceTextModule(JSON.parse(line));
    console.log("true");
  } catch (error) {
    if (error.name !== "SyntaxError") throw error;
    console.log("false");
  }
}

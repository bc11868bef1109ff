// Reads pairs of a domain and an expression, and has Odoo's web client work out both on the same values.
import { readFileSync } from "node:fs";

globalThis.luxon = {};
await import("./client.cjs");
const { earlier, later } = globalThis;

const TRIALS = 50;
let seed = 1;
const pick = (choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];

/** The values that a field may have, as far as its name and what it is compared with tell. */
function valuesOf(field, compared) {
    const numbers = compared.filter((value) => typeof value === "number");
    const texts = compared.filter((value) => typeof value === "string");
    if (field.endsWith("_ids")) {
        return [[], [9999], ...numbers.filter(Boolean).map((id) => [id, 9999])];
    } else if ((field.endsWith("_id") && !numbers.includes(0)) || field === "id") {
        return [false, 9999, ...numbers.filter(Boolean)];
    } else if (numbers.length) {
        return numbers.flatMap((number) => [number - 1, number, number + 1]);
    }
    return texts.length ? [false, "other", ...texts.filter(Boolean)] : [false, true];
}

/** The client never found a relation equal to True, or a list equal to False, although the author meant it to. */
function asksForEmptiness([field, operator, value]) {
    const isEmptyList = Array.isArray(value) && !value.length;
    return ["=", "!=", "=="].includes(operator) &&
        (String(field).endsWith("_ids") ? typeof value === "boolean" : isEmptyList || value === null || (value === true && String(field).endsWith("_id")));
}

const result = { equal: 0, trials: 0, meantEmpty: 0, differing: [], unconverted: [] };
for (const { Domain: written, Expression: expression } of JSON.parse(readFileSync(0, "utf8"))) {
    if (!expression) {
        result.unconverted.push(written);
        continue;
    }
    const domain = new earlier.Domain(written);
    const conditions = domain.toList().filter(Array.isArray);
    const compared = new Map();
    for (const [field, , value] of conditions.filter(([name]) => typeof name === "string")) {
        compared.set(field, [...(compared.get(field) ?? []), ...[value].flat()]);
    }
    let difference;
    for (let trial = 0; trial < TRIALS && !difference; trial++, result.trials++) {
        const values = { parent: {} };
        for (const [field, others] of compared) {
            (field.startsWith("parent.") ? values.parent : values)[field.replace("parent.", "")] = pick(valuesOf(field, others));
        }
        if (Boolean(domain.contains(values)) !== later.evaluateBooleanExpr(expression, values)) {
            difference = `${written} and ${expression} on ${JSON.stringify(values)}`;
        }
    }
    if (!difference) {
        result.equal++;
    } else if (conditions.some(asksForEmptiness)) {
        result.meantEmpty++;
    } else {
        result.differing.push(difference);
    }
}
console.log(JSON.stringify(result));

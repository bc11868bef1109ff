// node mcp-client.mjs SERVER CALLS starts `SERVER mcp`, makes each tool call of the JSON list,
// and prints the tools' names and the results. The SDK checks each against its output schema.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, calls] = process.argv.slice(2);
const env = /** @type {Record<string, string>} */ (process.env);
const client = new Client({ name: "oduit-ls-tests", version: "1" });
await client.connect(new StdioClientTransport({ command, args: ["mcp"], env }));
try {
  const { tools } = await client.listTools();
  const results = [];
  for (const call of JSON.parse(calls)) {
    let result;
    do {
      result = await client.callTool(call);
    } while (JSON.stringify(result).includes("ODOOLS_INDEXING"));
    results.push(result);
  }
  console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), results }));
} finally {
  await client.close();
}

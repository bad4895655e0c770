// node story.mjs SHOP PITWALL URL TOKEN: takes both lines of the official SDK
// through the same calls over stdio and HTTP, and prints each protocol version.
import assert from "node:assert/strict";
import * as two from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioTwo } from "@modelcontextprotocol/client/stdio";
import { Client as One } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioOne } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HTTPOne } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [shop, command, url, token] = process.argv.slice(2);
const stdio = { command, args: ["mcp"], env: process.env };
const http = [new URL(`${url}/mcp`), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }];

for (const [name, transport] of Object.entries({
  "1-stdio": new StdioOne(stdio),
  "1-http": new HTTPOne(...http),
  "2-stdio": new StdioTwo(stdio),
  "2-http": new two.StreamableHTTPClientTransport(...http),
})) {
  const first = name.startsWith("1");
  const info = { name: `sdk-${name}`, version: "1" };
  const client = first ? new One(info) : new two.Client(info, { versionNegotiation: { mode: "auto" } });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  const call = (name, args, options) =>
    client.callTool({ name, arguments: args }, ...(first ? [undefined, options] : [options]));

  await client.connect(transport);
  assert.match(client.getInstructions(), /real browser/);
  const { tools } = await client.listTools();
  assert.ok(tools.length <= 40 && tools.some((tool) => tool.name === "click"));

  const page = await call("navigate", { url: `${shop}/login` });
  assert.match(page.content[0].text, /textbox "Email"/);
  assert.equal(page.structuredContent, undefined);
  const picture = await call("capture_image", { format: "png" });
  assert.match(picture.content[1].data, /^iVBOR/);
  const typo = await call("clik", {});
  assert.ok(typo.isError);
  assert.match(typo.content[0].text, /click/);

  // The gate holds this one. Its progress arrives, and giving up frees the agent.
  const giveUp = new AbortController();
  let progress;
  const onprogress = ({ message }) => {
    progress = message;
    giveUp.abort();
  };
  await assert.rejects(call("evaluate", { expression: "document.title = 'ran'" }, { onprogress, signal: giveUp.signal }));
  assert.ok(progress);
  assert.match((await call("view_page", {})).content[0].text, /^Sign in/);

  // An answer may cross its cancellation, which the protocol allows.
  assert.deepEqual(
    errors.filter((error) => !/unknown message ID|abort/i.test(error.message)),
    [],
  );
  console.log(name, first ? "ok" : client.getNegotiatedProtocolVersion());
  await client.close();
}

import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { BINARY } from './workspace.js';

/** Starts `sidenote mcp` in a workspace, with the official SDK as its client. */
export async function connectAgent(ws, env = {}) {
  const transport = new StdioClientTransport({
    command: BINARY,
    args: ['mcp'],
    cwd: ws.root,
    env: { ...ws.env, ...env },
  });
  const client = new Client({ name: 'scripted-agent', version: '1' });
  await client.connect(transport);
  ws.onClose(() => client.close());
  // From here on the client checks each result against the tool's output schema.
  const { tools } = await client.listTools();
  const raw = (verb, args = {}, options = undefined) =>
    client.callTool({ name: `sidenote_${verb}`, arguments: args }, undefined, options);
  return {
    client,
    tools,
    raw,
    kill: () => process.kill(transport.pid, 'SIGKILL'),
    /** Calls a tool that must succeed, and gives its structured result. */
    async call(...args) {
      const result = await raw(...args);
      assert.ok(!result.isError, result.content[0]?.text);
      return result.structuredContent;
    },
    /** Calls a tool that must fail, and gives its message. */
    async refusal(...args) {
      const result = await raw(...args);
      assert.ok(result.isError, JSON.stringify(result));
      return result.content[0].text;
    },
  };
}

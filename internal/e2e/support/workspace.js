import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Process } from './process.js';
import { eventually } from './wait.js';

export const REPO = fileURLToPath(new URL('../../..', import.meta.url));
/** Where `make build` puts the binary. */
export const BINARY = path.join(REPO, 'sidenote');
export const USER = { name: 'Test Reviewer', email: 'reviewer@example.com' };

/** A temporary git repository with its own configuration folders and git identity. */
export class Workspace {
  #cleanups = [];

  /** `files` maps relative paths to contents. Call `close` at the end, or use `createWorkspace`. */
  constructor(files = {}, parent = tmpdir()) {
    /** Holds the repository and, beside it, anything else that a test needs on disk. */
    this.scratch = realpathSync(mkdtempSync(path.join(parent, 'sidenote-')));
    this.root = path.join(this.scratch, 'project');
    /** The environment for every program that a test starts. The binary is on its PATH. */
    this.env = {
      ...process.env,
      PATH: `${REPO}${path.delimiter}${process.env.PATH}`,
      BROWSER: 'true',
      GIT_CONFIG_GLOBAL: path.join(this.scratch, 'gitconfig'),
      GIT_CONFIG_NOSYSTEM: '1',
    };
    for (const kind of ['CONFIG', 'DATA', 'STATE', 'CACHE']) {
      this.env[`XDG_${kind}_HOME`] = path.join(this.scratch, kind.toLowerCase());
    }
    mkdirSync(this.root);
    writeFileSync(this.env.GIT_CONFIG_GLOBAL, `[user]\nname = ${USER.name}\nemail = ${USER.email}\n`);
    this.git('init', '--quiet', '--initial-branch=main');
    for (const [file, content] of Object.entries(files)) this.write(file, content);
  }

  path(file) {
    return path.resolve(this.root, file);
  }

  read(file) {
    return readFileSync(this.path(file), 'utf8');
  }

  write(file, content, options) {
    mkdirSync(path.dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), content, options);
  }

  git(...args) {
    return execFileSync('git', args, { cwd: this.root, env: this.env, encoding: 'utf8' });
  }

  commit() {
    this.git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message=Work');
  }

  /** Starts any program in the workspace; `close` stops it. `options.env` adds to the environment. */
  spawn(command, args, options = {}) {
    const program = new Process(command, args, { cwd: this.root, ...options, env: { ...this.env, ...options.env } });
    this.onClose(() => program.stop());
    return program;
  }

  /** Runs `sidenote ARGS` to its end and gives `{code, stdout, stderr}`. `options.input` is its stdin. */
  run(args, { input, ...options } = {}) {
    const program = this.spawn(BINARY, args, options);
    program.child.stdin.end(input);
    return program.exited;
  }

  /** Runs `sidenote ARGS`, which must succeed, and gives its trimmed stdout. */
  async sidenote(...args) {
    const { code, stdout, stderr } = await this.run(args);
    assert.equal(code, 0, `sidenote ${args.join(' ')}: ${stderr}`);
    return stdout.trim();
  }

  /** The threads of `sidenote list --json ARGS`. */
  async list(...args) {
    return JSON.parse(await this.sidenote('list', '--json', ...args)).threads;
  }

  /** Starts `sidenote open --no-browser ARGS`. Gives its Process, with `url` set, once it serves. */
  async open(...args) {
    const server = this.spawn(BINARY, ['open', '--no-browser', ...args]);
    [, server.url] = await server.printed(/serving at (\S+)\s/);
    return server;
  }

  /** Registers a clean-up. They run last to first, before the files are removed. */
  onClose(cleanup) {
    this.#cleanups.push(cleanup);
  }

  async close() {
    while (this.#cleanups.length > 0) await this.#cleanups.pop()();
    // A language server outlives its editor for a moment, and until then puts its part of .sidenote back.
    await eventually(() => rmSync(this.scratch, { recursive: true, force: true }));
  }
}

/** A workspace that is closed when test `t` ends. */
export function createWorkspace(t, files, parent) {
  const workspace = new Workspace(files, parent);
  t.after(() => workspace.close());
  return workspace;
}

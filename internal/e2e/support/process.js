import { spawn } from 'node:child_process';
import { waitFor } from './wait.js';

/** A running program and what it has printed so far. */
export class Process {
  stdout = '';
  stderr = '';
  /** The exit code or the signal's name; undefined while it runs. */
  code;

  /** With `detached`, the program gets its own process group, and `stop` ends the whole group. */
  constructor(command, args, options = {}) {
    this.detached = options.detached;
    this.child = spawn(command, args, options);
    for (const stream of ['stdout', 'stderr']) {
      this.child[stream].setEncoding('utf8').on('data', (text) => {
        this[stream] += text;
      });
    }
    // A program may exit without reading its input; its exit code says what happened.
    this.child.stdin.on('error', () => {});
    /** Gives `{code, stdout, stderr}` once the program has ended. */
    this.exited = new Promise((resolve) => {
      this.child.on('error', (error) => {
        this.stderr += error.message;
      });
      this.child.on('close', (code, signal) => {
        this.code = code ?? signal;
        resolve({ code: this.code, stdout: this.stdout, stderr: this.stderr });
      });
    });
  }

  /** Waits until the program prints `pattern` on either stream, and returns the match. */
  async printed(pattern, options) {
    const find = () => pattern.exec(this.stderr) ?? pattern.exec(this.stdout);
    await waitFor(`${pattern} from ${this.child.spawnfile}`, () => find() || this.code !== undefined, options);
    const match = find();
    if (!match) throw new Error(`${this.child.spawnfile} ended (${this.code}) without ${pattern}:\n${this.stderr}`);
    return match;
  }

  stop(signal = 'SIGTERM') {
    if (this.code === undefined && this.child.pid) {
      try {
        process.kill(this.detached ? -this.child.pid : this.child.pid, signal);
      } catch (error) {
        if (error.code !== 'ESRCH') throw error;
      }
    }
    return this.exited;
  }
}

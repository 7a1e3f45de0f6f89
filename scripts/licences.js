// Prints the licences of all that a release holds: Go itself, the Go modules in the binary for each OS/ARCH given,
// and the npm packages in the page and the VS Code extension, with what those depend on.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const BUNDLED = ['mermaid', 'katex', '@zumer/snapdom', 'vscode-languageclient'];

/**
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
const go = (args, env) => execFileSync('go', args, { encoding: 'utf8', env: { ...process.env, ...env } }).trim();

/** @type {Map<string, {folder: string, declared?: string}>} */
const parts = new Map([['Go', { folder: go(['env', 'GOROOT']) }]]);

for (const target of process.argv.slice(2)) {
  const [GOOS, GOARCH] = target.split('/');
  const format = '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}';
  for (const line of go(['list', '-deps', '-f', format, './cmd/sidenote'], { GOOS, GOARCH }).split('\n')) {
    const [name, folder] = line.split('\t');
    if (folder) parts.set(name, { folder });
  }
}

/**
 * @param {string} name
 * @param {string} from the folder of the package that depends on it
 */
function addPackage(name, from) {
  const folder = path.join(from, 'node_modules', name);
  if (!existsSync(folder)) {
    if (from === path.dirname(from)) throw new Error(`${name} is not installed`);
    return addPackage(name, path.dirname(from));
  }
  const { version, license, dependencies } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  if (name.startsWith('@types/') || parts.has(`${name} ${version}`)) return;
  parts.set(`${name} ${version}`, { folder, declared: license });
  for (const dependency of Object.keys(dependencies ?? {})) addPackage(dependency, folder);
}
for (const name of BUNDLED) addPackage(name, process.cwd());

for (const [name, { folder, declared }] of parts) {
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice|unlicense)/i.test(entry.name))
    .map((entry) => readFileSync(path.join(folder, entry.name), 'utf8').trim());
  if (texts.length === 0 && !declared) throw new Error(`${name} has no licence`);
  console.log(`${'='.repeat(80)}\n${name}\n\n${texts.join('\n\n') || `Licensed under ${declared}.`}\n`);
}

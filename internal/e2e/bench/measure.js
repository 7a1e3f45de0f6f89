// What the benchmarks share: the document, sampling, and the table's rows.
import { setTimeout as sleep } from 'node:timers/promises';

// Between samples, so that one does not pay for the work left over from the last.
export const REST_MS = 300;

const WORDS =
  'the queue worker claims each job and retries it after a delay while our database keeps every record safe'.split(' ');

/** A document of about `kb` kilobytes, with headings, prose, lists, tables and code. */
export function generate(kb) {
  let seed = 1;
  const word = () => {
    seed = (seed * 48271) % 2147483647;
    return WORDS[seed % WORDS.length];
  };
  const words = (count) => Array.from({ length: count }, word).join(' ');
  let text = `# Benchmark\n\nEdit 0 ${words(60)}.\n\n`;
  for (let n = 0; text.length < kb * 1000; n++) {
    text += `## Section ${n}\n\n${words(40)} **${words(2)}** ${words(20)} [${word()}](#section-${n}) \`id${n}\`.\n\n`;
    text += `${words(70)}.\n\n- ${words(12)}\n- ${words(9)}\n- ${words(14)}\n\n${words(45)}.\n\n`;
    if (n % 3 === 1)
      text += `| Name | Use |\n| --- | --- |\n${[1, 2, 3, 4].map(() => `| ${word()} | ${words(6)} |\n`).join('')}\n`;
    if (n % 3 === 2) text += `\`\`\`go\nfunc step${n}() error {\n\treturn run("${words(4)}", ${n})\n}\n\`\`\`\n\n`;
  }
  return text;
}

const percentile = (values, rank) => values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1];
export const median = (values) => percentile(values, 50);
const ms = (value) => `${Math.round(value)} ms`;
export const sizeName = (kb) => (kb < 1000 ? `${kb} KB` : `${kb / 1000} MB`);

export function row(name, size, values, floor, floorName) {
  const baseline = floor
    ? `${floorName}: ${ms(median(floor))} (${(median(values) / median(floor)).toFixed(1)}x at the median)`
    : '';
  console.log(`| ${[name, size, ms(median(values)), ms(percentile(values, 95)), baseline].join(' | ')} |`);
}

export async function repeat(count, sample) {
  const values = [];
  for (let n = 1; n <= count; n++) {
    await sleep(REST_MS);
    values.push(await sample(n));
  }
  return values;
}

export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

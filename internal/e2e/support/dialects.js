// Reads documents with their dialect's own parser. A reading is the `texts` of the paragraphs, items and cells, and the
// `skeleton`: all else that the parser found, which no suggestion may change.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { createProcessor } from '@mdx-js/mdx';
import { parseFragment } from 'parse5';
import directive from 'remark-directive';
import frontmatter from 'remark-frontmatter';
import gfm from 'remark-gfm';

const collapse = (text) => text.replace(/[ \t\n]+/g, ' ').trim();

const mdx = createProcessor({ remarkPlugins: [frontmatter, gfm, directive] });

function mdxText(node) {
  if (node.type === 'mdxTextExpression') return `{${node.value}}`;
  // Docusaurus and Starlight put back a directive that nobody handles, such as the ":30" of "10:30".
  if (node.type === 'textDirective') return `:${node.name}`;
  if (node.type === 'break') return ' ';
  return node.value ?? (node.children ?? []).map(mdxText).join('');
}

/** Throws for a source that MDX cannot compile. */
export function readMDX(source) {
  const [texts, skeleton] = [[], []];
  const isTag = (node) => node.type === 'mdxJsxTextElement';
  const visit = (node, depth, inText) => {
    const { type, name, attributes, url, lang, meta } = node;
    const onlyTags =
      node.children?.some(isTag) && node.children.every((child) => isTag(child) || !mdxText(child).trim());
    const holdsText = ['paragraph', 'tableCell', 'heading', 'mdxJsxTextElement'].includes(type);
    const summary = type === 'paragraph' && node.children[0].name === 'summary';
    if (!inText && summary && !onlyTags) {
      texts.push(mdxText(node.children[0]), node.children.slice(1).map(mdxText).join(''));
    } else if (!inText && holdsText && !onlyTags) texts.push(mdxText(node));
    if (type !== 'text' && type !== 'textDirective') {
      const props = Array.isArray(attributes) ? attributes.map((a) => [a.name, a.value?.value ?? a.value]) : attributes;
      skeleton.push(JSON.stringify([depth, type, name, props, url, lang, meta, node.value]));
    }
    for (const child of node.children ?? []) visit(child, depth + 1, inText || (holdsText && !onlyTags));
  };
  visit(mdx.parse(source), 0, false);
  return { texts: texts.map(collapse).filter(Boolean), skeleton };
}

const INLINE = ['#text', 'a', 'code', 'em', 'strong', 'img', 'br'];
const htmlText = (node) => node.value ?? (node.childNodes ?? []).map(htmlText).join('');

function readHTML(html) {
  const [texts, skeleton] = [[], []];
  const visit = (node, depth) => {
    const { nodeName, attrs = [], childNodes = [] } = node;
    if (['p', 'li', 'dt', 'dd', 'td', 'th', 'summary', 'label'].includes(nodeName)) {
      texts.push(childNodes.map((child) => (INLINE.includes(child.nodeName) ? htmlText(child) : '')).join(''));
    }
    if (nodeName !== '#text')
      skeleton.push(JSON.stringify([depth, nodeName, attrs, nodeName === 'code' && htmlText(node)]));
    for (const child of childNodes) visit(child, depth + 1);
  };
  visit(parseFragment(html), 0);
  return { texts: texts.map(collapse).filter(Boolean), skeleton };
}

/** Reads many sources in one run of Python-Markdown, which scripts/tools.sh installs. */
export function readMkDocs(sources) {
  const python = path.join(process.env.SIDENOTE_TOOLS, 'pymdown/bin/python');
  const script = fileURLToPath(new URL('python-markdown.py', import.meta.url));
  const input = JSON.stringify(sources.map((source) => source.replace(/^\ufeff/, '')));
  return JSON.parse(execFileSync(python, [script], { input, encoding: 'utf8', maxBuffer: 1 << 28 })).map(readHTML);
}

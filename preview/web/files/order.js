// The review's documents as a tree, and the order in which the reviewer goes through them.

/** @typedef {{ folders: Map<string, Folder>, files: string[] }} Folder Folders are by their paths, which end in "/". */

const names = new Intl.Collator(undefined, { numeric: true });

/**
 * In the order that a file manager has: "step 2" comes before "step 10".
 * @param {Iterable<string>} files
 */
export const byName = (files) => [...files].sort(names.compare);

/**
 * Folders that hold nothing but one other folder are joined to it, as "docs/api/".
 * @param {string[]} files
 * @param {string} [top] The path of the folder that they are all in.
 * @returns {Folder}
 */
export function treeOf(files, top = '') {
  /** @type {Map<string, string[]>} Not Map.groupBy, since the tests of this module run in Node 20. */
  const groups = new Map();
  for (const file of files) {
    const folder = file.slice(0, file.indexOf('/', top.length) + 1);
    groups.get(folder)?.push(file) ?? groups.set(folder, [file]);
  }
  const folders = new Map();
  for (const [path, inside] of groups) {
    if (!path) continue;
    const folder = treeOf(inside, path);
    const [only] = folder.files.length || folder.folders.size > 1 ? [[path, folder]] : folder.folders;
    folders.set(only[0], only[1]);
  }
  return { folders, files: groups.get('') ?? [] };
}

/**
 * The files from the top of the tree to its bottom: a folder's own come before its subfolders'.
 * @param {Folder} folder
 * @returns {string[]}
 */
export const inOrder = ({ folders, files }) => [...files, ...[...folders.values()].flatMap(inOrder)];

/**
 * The next or previous file that passes a test, going round the end. It is never `from` itself.
 * @param {string[]} files
 * @param {string} from
 * @param {1 | -1} by
 * @param {(file: string) => boolean} [test]
 */
export function neighbour(files, from, by, test = () => true) {
  const at = files.indexOf(from);
  const others = [...files.slice(at + 1), ...files.slice(0, Math.max(at, 0))];
  return by > 0 ? others.find(test) : others.findLast(test);
}

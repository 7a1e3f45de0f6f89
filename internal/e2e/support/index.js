// What the end-to-end tests share: a workspace with the real binary, a browser, and waiting for a condition.
export { launchBrowser, openPage } from './browser.js';
export { Process } from './process.js';
export { eventually, waitFor } from './wait.js';
export { BINARY, createWorkspace, REPO, USER, Workspace } from './workspace.js';

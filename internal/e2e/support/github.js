// A stand-in for GitHub on loopback. It executes GitHub's published schema, so an invalid operation fails, and it holds
// to the rules of pull request reviews: lines in one hunk, one pending review, no verdict on one's own pull request.
import { execFileSync } from 'node:child_process';
import { createServer } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { schema as published } from '@octokit/graphql-schema';
import { buildClientSchema, GraphQLError, graphql } from 'graphql';

const schema = buildClientSchema(published.json);
const STATES = { COMMENT: 'COMMENTED', APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED' };

function refuse(type, message) {
  throw new GraphQLError(message, { extensions: { type } });
}

function page(nodes, { first, after }) {
  if (!(first >= 1 && first <= 100)) refuse('MISSING_PAGINATION_BOUNDARIES', 'first must be 1 to 100');
  const start = Number(after ?? 0);
  return {
    nodes: nodes.slice(start, start + first),
    pageInfo: { hasNextPage: start + first < nodes.length, endCursor: String(start + first) },
  };
}

export class GitHub {
  pulls = [];
  /** Each request: `{headers, query, variables, at}`. */
  requests = [];
  /** If set, it sees each request first. It may answer `{status, headers, body}`, or never. */
  before;
  /** If set, it is awaited after a request is carried out, and before its answer. */
  after;
  /** How lines outside the diff are refused: 'null', 'null line' or 'error'. */
  outside = 'null';
  #nodes = new Map();

  /** Serves the repository acme/shop, which becomes the origin of `ws`. There the user is "ada". */
  static async start(ws) {
    const hub = new GitHub();
    hub.dir = path.join(ws.scratch, 'shop.git');
    ws.git('init', '--quiet', '--bare', '--initial-branch=main', hub.dir);
    const server = createServer((request, response) => hub.#serve(request, response));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    hub.stop = () => server.close().closeAllConnections();
    ws.onClose(hub.stop);
    hub.url = `http://127.0.0.1:${server.address().port}/graphql`;
    return hub.join(ws, 'ada');
  }

  /** Makes a workspace a clone, in which somebody is logged in. */
  join(ws, login) {
    ws.git('remote', 'add', 'origin', 'https://github.com/acme/shop.git');
    ws.git('config', `url.${this.dir}.insteadOf`, 'https://github.com/acme/shop.git');
    for (const name of Object.keys(ws.env)) if (/^(GH|GITHUB)_/.test(name)) delete ws.env[name];
    Object.assign(ws.env, {
      GITHUB_GRAPHQL_URL: this.url,
      GH_TOKEN: `secret-of-${login}`,
      GH_PATH: 'false',
      SIDENOTE_GITHUB_PAUSE: '0s',
    });
    return this;
  }

  git(...args) {
    return execFileSync('git', ['--literal-pathspecs', ...args], { cwd: this.dir, encoding: 'utf8', stdio: 'pipe' });
  }

  #add(kind, node) {
    node.id = `${kind}_${this.#nodes.size + 1}`;
    node.url = `https://github.example/acme/shop/${node.id}`;
    this.#nodes.set(node.id, Object.assign(node, { kind }));
    return node;
  }

  /** Opens a pull request from a branch that has been pushed. */
  open(branch, { author = 'bob', owner = 'acme', title = 'Ship it', ref = branch } = {}) {
    const pull = { number: this.pulls.length + 1, branch, ref, author, owner, title, threads: [], reviews: [] };
    this.pulls.push(pull);
    return this.#add('PR', pull);
  }

  head(pull) {
    return this.git('rev-parse', pull.ref).trim();
  }

  /** The hunks of a file, each `{header, lines: [{raw, LEFT, RIGHT}]}`, or undefined if it is not in the change. */
  #hunks(commit, file) {
    const range = `main...${commit}`;
    const changed =
      this.git('diff', '--name-status', '-M', '-z', range).match(/R\d+\0[^\0]+\0[^\0]+|\w\0[^\0]+/g) ?? [];
    const names = changed.map((entry) => entry.split('\0').slice(1)).find((both) => both.at(-1) === file);
    if (!names) return undefined;
    const parts = this.git('diff', '-M', '-U3', range, '--', ...names).split(/^(?=@@ )/m);
    return parts.slice(1).map((part) => {
      const [header, ...raws] = part.replace(/\n$/, '').split('\n');
      let [left, right] = /-(\d+).*?\+(\d+)/.exec(header).slice(1).map(Number);
      const number = (raw) => ({ raw, LEFT: /^[ -]/.test(raw) && left++, RIGHT: /^[ +]/.test(raw) && right++ });
      return { header, lines: raws.map(number) };
    });
  }

  /** Starts a thread, as somebody does on GitHub. Gives undefined if GitHub would not take it. */
  comment(pull, author, { path: file, line, startLine, side = 'RIGHT', startSide = side, body }, review) {
    const commit = review?.commit ?? this.head(pull);
    const hunks = this.#hunks(commit, file);
    const has = (hunk, on, number) => hunk.lines.findIndex((each) => each[on] === number);
    const hunk = hunks?.find(
      (each) => has(each, side, line) >= 0 && (!startLine || has(each, startSide, startLine) >= 0),
    );
    if (!hunks || (line && !hunk)) return undefined;
    const shown = hunk ? [hunk.header, ...hunk.lines.slice(0, has(hunk, side, line) + 1).map(({ raw }) => raw)] : [];
    return this.plant(
      pull,
      author,
      { file, line, startLine, side, startSide, commit, hunk: shown.join('\n'), body },
      review,
    );
  }

  /** Starts a thread with no check. */
  plant(pull, author, { body, ...place }, review) {
    const thread = this.#add('PRRT', { side: 'RIGHT', hunk: '', ...place, pull, comments: [], resolved: false });
    pull.threads.push(thread);
    this.reply(thread, author, body, review);
    return thread;
  }

  reply(thread, author, body, review) {
    if ([...body].length > 65_536) refuse('UNPROCESSABLE', 'Body is too long (maximum is 65536 characters)');
    const comment = this.#add('PRRC', { thread, author, body, review, createdAt: '2026-01-05T10:00:00Z' });
    thread.comments.push(comment);
    return comment;
  }

  review(pull, author, state, body = '', commit = this.head(pull)) {
    const review = this.#add('PRR', { pull, author, state, body, commit });
    pull.reviews.push(review);
    return review;
  }

  /** Deletes the comments that pass a test, and the threads that this empties. */
  remove(pull, isGone) {
    for (const thread of pull.threads) thread.comments = thread.comments.filter((comment) => !isGone(comment));
    pull.threads = pull.threads.filter((thread) => thread.comments.length > 0);
  }

  /** The file as GitHub's "Commit suggestion" would leave it. */
  committed(thread) {
    const [, , suggestion] = /^(`{3,})suggestion\n([\s\S]*?)^\1$/m.exec(thread.comments[0].body);
    const lines = this.git('show', `${thread.commit}:${thread.file}`).split(/(?<=\n)/);
    const [first, ending] = [thread.startLine ?? thread.line, /\r?\n$|$/.exec(lines[thread.line - 1])[0]];
    const replacement = suggestion.replace(/\n$/, '').replaceAll('\n', ending || '\n') + (suggestion && ending);
    return lines.toSpliced(first - 1, thread.line - first + 1, replacement).join('');
  }

  get mutations() {
    return this.requests.filter(({ query }) => query.startsWith('mutation'));
  }

  async #serve(incoming, response) {
    const request = { ...JSON.parse(await text(incoming)), headers: incoming.headers, at: Date.now() };
    this.requests.push(request);
    const viewer = /^token secret-of-(\w+)$/.exec(incoming.headers.authorization)?.[1];
    let answer = await this.before?.(request);
    if (!viewer) answer ??= { status: 401, body: { message: 'Bad credentials' } };
    if (!answer) {
      const rootValue = { ...this.#queries(viewer), ...this.#mutations(viewer) };
      const { data, errors } = await graphql({
        schema,
        rootValue,
        source: request.query,
        variableValues: request.variables,
      });
      const typed = errors?.map(({ message, path: at, extensions }) => ({ message, path: at, type: extensions.type }));
      answer = { body: { data, errors: typed } };
      await this.after?.(request);
    }
    response.writeHead(answer.status ?? 200, { 'content-type': 'application/json', ...answer.headers });
    response.end(JSON.stringify(answer.body));
  }

  /** A node as one viewer sees it. */
  #view(node, viewer) {
    const { id, url, body } = node;
    const author = node.author ? { __typename: 'User', login: node.author } : null;
    const common = { id, url, body, author, viewerDidAuthor: node.author === viewer };
    const isSeen = (review) => review?.state !== 'PENDING' || review.author === viewer;
    const seen = (thread) => thread.comments.filter(({ review }) => isSeen(review));
    const list = (nodes) => (args) =>
      page(
        nodes.map((each) => this.#view(each, viewer)),
        args,
      );
    if (node.kind === 'PRR') return { ...common, state: node.state, commit: { oid: node.commit } };
    if (node.kind === 'PRRC') {
      const { hunk, commit } = node.thread;
      const state = node.review?.state === 'PENDING' ? 'PENDING' : 'SUBMITTED';
      return {
        ...common,
        state,
        createdAt: node.createdAt,
        diffHunk: hunk,
        originalCommit: commit ? { oid: commit } : null,
      };
    }
    if (node.kind === 'PRRT') {
      const isCurrent = () => !node.isLost && node.commit === this.tips[node.pull.ref];
      return {
        __typename: 'PullRequestReviewThread',
        id,
        path: node.file,
        subjectType: node.line ? 'LINE' : 'FILE',
        line: () => (isCurrent() ? node.line : null),
        startLine: () => (isCurrent() ? node.startLine : null),
        originalLine: node.line,
        originalStartLine: node.startLine,
        diffSide: node.side,
        startDiffSide: node.startLine ? node.startSide : null,
        isResolved: node.resolved,
        viewerCanReply: !node.isLocked,
        comments: list(seen(node)),
      };
    }
    return {
      ...common,
      __typename: 'PullRequest',
      number: node.number,
      title: node.title,
      headRefName: node.branch,
      headRefOid: () => this.tips[node.ref],
      baseRefName: 'main',
      baseRefOid: () => this.tips.main,
      headRepositoryOwner: node.owner ? { __typename: 'User', login: node.owner } : null,
      reviewThreads: (args) => list(node.threads.filter((thread) => seen(thread).length > 0))(args),
      reviews: (args) => list(node.reviews.filter(isSeen))(args),
    };
  }

  #node(id) {
    return this.#nodes.get(id) ?? refuse('NOT_FOUND', `Could not resolve to a node with the global id of '${id}'`);
  }

  #queries(viewer) {
    const branches = this.git('for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads');
    this.tips = Object.fromEntries(branches.split('\n').map((line) => line.split(' ')));
    const pullRequest = ({ number }) =>
      this.#view(this.pulls[number - 1] ?? refuse('NOT_FOUND', 'Could not resolve to a PullRequest'), viewer);
    const pullRequests = (args) => {
      const found = this.pulls.filter(({ branch }) => branch === args.headRefName).toReversed();
      return page(
        found.map((pull) => this.#view(pull, viewer)),
        args,
      );
    };
    return {
      node: ({ id }) => this.#view(this.#node(id), viewer),
      repository: ({ owner, name }) =>
        `${owner}/${name}` === 'acme/shop'
          ? { pullRequest, pullRequests }
          : refuse('NOT_FOUND', `Could not resolve to a Repository with the name '${owner}/${name}'.`),
    };
  }

  #mutations(viewer) {
    const view = (node) => (node ? this.#view(node, viewer) : null);
    const pendingOf = (pull) => pull.reviews.find(({ author, state }) => author === viewer && state === 'PENDING');
    const pending = (id) => {
      const review = this.#node(id);
      return review === pendingOf(review.pull) ? review : refuse('UNPROCESSABLE', 'The review is not pending');
    };
    const setResolved = (resolved) => (input) => {
      const thread = this.#node(input.threadId);
      if (thread.isLocked) refuse('FORBIDDEN', 'Resource not accessible by integration');
      return { thread: view(Object.assign(thread, { resolved })) };
    };
    const all = {
      addPullRequestReview: ({ pullRequestId, commitOID, body }) => {
        const pull = this.#node(pullRequestId);
        if (pendingOf(pull)) refuse('UNPROCESSABLE', 'User can only have one pending review per pull request');
        return { pullRequestReview: view(this.review(pull, viewer, 'PENDING', body, commitOID)) };
      },
      addPullRequestReviewThread: (input) => {
        const review = pending(input.pullRequestReviewId);
        if ((input.subjectType === 'FILE') === Boolean(input.line))
          refuse('INVALID', 'Give a line, or subjectType FILE');
        if (input.startLine >= input.line) refuse('INVALID', 'The start line must precede the end line');
        let thread = input.line && this.takesNoLines ? undefined : this.comment(review.pull, viewer, input, review);
        if (!thread && this.outside === 'error') refuse('UNPROCESSABLE', 'line must be part of the diff');
        if (!thread && this.outside === 'null line') {
          thread = this.plant(review.pull, viewer, { ...input, file: input.path, isLost: true }, review);
        }
        return { thread: view(thread) };
      },
      addPullRequestReviewThreadReply: ({ pullRequestReviewThreadId, pullRequestReviewId, body }) => {
        const thread = this.#node(pullRequestReviewThreadId);
        const review = pullRequestReviewId ? pending(pullRequestReviewId) : pendingOf(thread.pull);
        return { comment: view(this.reply(thread, viewer, body, review)) };
      },
      submitPullRequestReview: ({ pullRequestReviewId, event, body }) => {
        const review = pending(pullRequestReviewId);
        const { pull } = review;
        if (pull.author === viewer && event !== 'COMMENT')
          refuse('UNPROCESSABLE', 'Can not approve your own pull request');
        this.remove(pull, ({ thread }) => thread.isLost);
        const isEmpty = !body && !pull.threads.some(({ comments }) => comments.some((each) => each.review === review));
        if (isEmpty && event !== 'APPROVE') refuse('UNPROCESSABLE', 'You need to leave a comment');
        return { pullRequestReview: view(Object.assign(review, { state: STATES[event], body })) };
      },
      deletePullRequestReview: ({ pullRequestReviewId }) => {
        const review = pending(pullRequestReviewId);
        review.pull.reviews = review.pull.reviews.filter((each) => each !== review);
        this.remove(review.pull, (comment) => comment.review === review);
        return { pullRequestReview: view(review) };
      },
      deletePullRequestReviewComment: ({ id }) => {
        this.remove(this.#node(id).thread.pull, (comment) => comment.id === id);
        return {};
      },
      resolveReviewThread: setResolved(true),
      unresolveReviewThread: setResolved(false),
    };
    return Object.fromEntries(Object.entries(all).map(([name, run]) => [name, ({ input }) => run(input)]));
  }
}

/** Commits `change` on the branch "feature" of a workspace, pushes that and main, and opens a pull request. */
export async function openPullRequest(ws, change, options) {
  const hub = await GitHub.start(ws);
  ws.commit();
  ws.git('switch', '--quiet', '--create', 'feature');
  for (const [file, content] of Object.entries(change)) {
    if (content === null) ws.git('rm', '--quiet', file);
    else ws.write(file, content);
  }
  ws.commit();
  ws.git('push', '--quiet', '--set-upstream', 'origin', 'main', 'feature');
  return { hub, pull: hub.open('feature', options) };
}

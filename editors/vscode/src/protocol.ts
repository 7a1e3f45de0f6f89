// The results of the server's commands. docs/lsp.md is their reference.
import type { Range } from 'vscode-languageclient';

export interface Arguments {
  id?: string;
  wording?: string;
  range?: Range;
  revision?: string;
  cell?: number;
  comment?: string;
  suggest?: string;
}

export interface Selected {
  range: Range;
  revision: string;
  quote: string;
  verbatim: boolean;
}

export interface OpenedPreview {
  url: string;
  frameUrl: string;
  shown?: boolean;
}

export interface Message {
  author: { name: string; email: string; kind: 'human' | 'agent' };
  comment: string;
  timestamp: string;
}

export interface ListedThread {
  thread: Message & {
    id: string;
    status: 'open' | 'resolved';
    resolutionTarget: 'human' | 'agent';
    replies: Message[];
    anchor: { state: 'exact' | 'changed' | 'ambiguous' | 'detached' };
  };
  range: Range;
  detail: string;
  hasEdit: boolean;
  applied: boolean;
  wording: string;
  cell?: { number: number; source: string; range: Range };
}

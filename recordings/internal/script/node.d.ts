// The one part of Node that prelude.js uses.
declare const process: { env: Record<string, string | undefined> };

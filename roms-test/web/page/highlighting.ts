// Colours for 68000 source. A line is a label, an operation, operands and a comment.

import { StreamLanguage } from "@codemirror/language";

const TOKENS: [RegExp, string][] = [
  [/^;.*/, "comment"],
  [/^("[^"]*"?|'[^']*'?)/, "string"],
  [/^(\$[\da-f]+|%[01]+|\d+)/i, "number"],
  [/^([ad][0-7]|sp|pc|sr|ccr|usp)\b/i, "atom"],
];

export const m68k = StreamLanguage.define({
  startState: () => ({ hasOperation: false }),
  languageData: { commentTokens: { line: ";" } },
  token(stream, line) {
    if (stream.sol()) {
      line.hasOperation = false;
      if (stream.match(/^[\w.@]+:?/)) return "labelName";
    }
    if (stream.eatSpace()) return null;
    if (!line.hasOperation && stream.match(/^[\w.=]+/)) {
      line.hasOperation = true;
      return "keyword";
    }
    const token = TOKENS.find(([pattern]) => stream.match(pattern));
    if (!token) stream.match(/^(\w+|[^])/);
    return token?.[1] ?? null;
  },
});

import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { type Document, Literal, type SyntaxFailure } from './document.ts';

const ADVICE: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'this is not JSON; put keys and text in straight double quotes, or name the file .yaml if it is YAML',
  InvalidNumberFormat: 'this is not a number; put it in double quotes if it is text',
  PropertyNameExpected: 'a key is missing; write it in double quotes',
  ValueExpected: 'a value is missing; add one, or remove the extra comma',
  ColonExpected: 'a colon is missing; add ":" after the key',
  CommaExpected: 'a comma is missing; add "," before this',
  CloseBraceExpected: 'an object is not closed; add "}"',
  CloseBracketExpected: 'a list is not closed; add "]"',
  EndOfFileExpected: 'there is text after the end of the scenario; remove it, or check the braces before it',
  UnexpectedEndOfComment: 'a comment is not closed; add "*/"',
  UnexpectedEndOfString: 'a string is not closed; add a double quote on this line',
  UnexpectedEndOfNumber: 'a number is cut short; add the missing digits',
};

export function parseJson(text: string, fail: SyntaxFailure): Document {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  for (const { error, offset } of errors) {
    fail(
      offset,
      ADVICE[printParseErrorCode(error)] ??
        'a string has a bad character; write \\\\ for a backslash and \\t for a tab',
    );
  }

  function valueOf(node: Node): unknown {
    const children = node.children ?? [];
    if (node.type === 'array') return children.map(valueOf);
    if (node.type === 'number' || node.type === 'boolean') {
      return new Literal(node.value as number | boolean, text.slice(node.offset, node.offset + node.length));
    }
    if (node.type !== 'object') return node.value;
    const entries = new Map<string, unknown>();
    for (const property of children) {
      const [key, value] = property.children as [Node, Node];
      const name = key.value as string;
      if (entries.has(name)) fail(key.offset, `the key "${name}" is given twice; keep one`);
      entries.set(name, valueOf(value));
    }
    return Object.fromEntries(entries);
  }

  const offsetOf: Document['offsetOf'] = (path, part) => {
    const node = root && findNodeAtLocation(root, [...path]);
    if (!node) return path.length > 0 ? offsetOf(path.slice(0, -1), 'value') : 0;
    return part === 'key' && node.parent?.type === 'property' ? node.parent.offset : node.offset;
  };
  return { value: root && valueOf(root), offsetOf };
}

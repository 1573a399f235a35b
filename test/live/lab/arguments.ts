/** Each argument that a configuration can set, as the path to it. */
export function argumentsOf(block: any, path: string[] = []): string[][] {
  const settable = Object.entries<any>(block.attributes ?? {})
    .filter(([, { optional, required }]) => optional || required)
    .flatMap(([name, { nested_type }]) =>
      nested_type ? argumentsOf(nested_type, [...path, name]) : [[...path, name]],
    );
  const nested = Object.entries<any>(block.block_types ?? {}).flatMap(([name, type]) =>
    argumentsOf(type.block, [...path, name]),
  );
  return [...settable, ...nested];
}

export function isSet(written: any, [name, ...rest]: string[]): boolean {
  return [written]
    .flat()
    .some((block) => block?.[name] !== undefined && (rest.length === 0 || isSet(block[name], rest)));
}

/** The arguments that none of the written blocks has are exactly those listed, or those below a listed one. */
export function expectReached(block: any, written: object[], listed: string[]): void {
  const unreached = argumentsOf(block)
    .filter((path) => !isSet(written, path))
    .map((path) => path.join("."));
  const entryFor = (path: string) => listed.find((entry) => path === entry || path.startsWith(`${entry}.`)) ?? path;
  // Equal both ways, so an entry that a prop has come to reach fails too.
  expect(new Set(unreached.map(entryFor))).toEqual(new Set(listed));
}

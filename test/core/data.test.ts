import { Token } from "cdktf";
import { holdsToken, withoutUnset } from "../../src/core/data";

test("dropping what is unset keeps a key named __proto__ as data, and leaves the input alone", () => {
  const text = '{"__proto__":{"kept":1,"empty":null},"list":[null]}';
  const input = JSON.parse(text);
  expect(JSON.stringify(withoutUnset(input, true))).toBe('{"__proto__":{"kept":1},"list":[null]}');
  expect(JSON.stringify(input)).toBe(text);
  expect(Object.keys(withoutUnset({ unset: undefined, empty: null }))).toEqual(["empty"]);
});

test("a token is found in a key, a value or a list, at any depth", () => {
  const token = Token.asString({ resolve: () => "late" });
  const values = [{ a: { [token]: 1 } }, { a: { b: token } }, { a: [1, [2, token]] }, { a: [1, { b: "text" }] }];
  expect(values.map(holdsToken)).toEqual([true, true, true, false]);
});

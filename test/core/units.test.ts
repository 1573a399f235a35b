import { compareVersions, parseDuration, parseQuantity } from "../../src/core/units";

test.each([
  ["1h30m", 5_400_000],
  ["1.5s", 1500],
  ["100ms", 100],
  ["250us", 0.25],
  ["0", 0],
  ["90", undefined],
  ["1d", undefined],
  ["-5m", undefined],
  ["5 m", undefined],
  ["", undefined],
])("the duration %j is %s ms", (text, milliseconds) => {
  expect(parseDuration(text)).toBe(milliseconds);
});

test.each([
  ["1Gi", 2 ** 30],
  ["1.5Ki", 1536],
  ["500m", 0.5],
  ["2M", 2e6],
  ["1E", 1e18],
  ["1e3", 1000],
  ["7", 7],
  ["1GB", undefined],
  ["1K", undefined],
  ["-1", undefined],
])("the quantity %j is %s", (text, value) => {
  expect(parseQuantity(text)).toBe(value);
});

test.each([
  ["1.10", "1.9", 1],
  ["1.33.5", "1.33", 0],
  ["1.33.1", "1.33.5", -1],
])("version %s against %s is %d", (a, b, sign) => {
  expect(Math.sign(compareVersions(a, b))).toBe(sign);
});

/** WEFT_TEST_FULL=1 selects the full size of tests that repeat something many times. */
export function sized<Size>(quick: Size, full: Size): Size {
  return process.env.WEFT_TEST_FULL === '1' ? full : quick;
}

export function oneTo(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index + 1);
}

export const EXIT = { passed: 0, failed: 1, usage: 2, inconclusive: 3, diverged: 4, error: 125 };

// Prints how many times a timer fired in the given number of seconds.
const TICK_MS = 100;
// Half a tick more keeps the end from racing with the last tick.
const durationMs = Number(process.argv[2]) * 1000 + TICK_MS / 2;

let ticks = 0;
const timer = setInterval(() => ticks++, TICK_MS);
setTimeout(() => {
  clearInterval(timer);
  console.log(ticks);
}, durationMs);

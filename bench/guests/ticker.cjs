// Prints how many times a 100 ms timer fired in a stretch of time.
let ticks = 0;
const timer = setInterval(() => ticks++, 100);
setTimeout(
  () => {
    clearInterval(timer);
    console.log(ticks);
  },
  Number(process.argv[2]) * 1000 + 50,
);

// Counts primes by trial division.
function isPrime(n) {
  for (let divisor = 2; divisor * divisor <= n; divisor++) if (n % divisor === 0) return false;
  return true;
}

let primes = 0;
for (let round = 0; round < process.argv[2]; round++) for (let n = 2; n < 1e6; n++) primes += isPrime(n) ? 1 : 0;
console.log(primes);

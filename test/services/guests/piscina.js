const Piscina = require('piscina');

const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));
module.exports = fibonacci;

if (!Piscina.isWorkerThread) {
  const pool = new Piscina({ filename: __filename, minThreads: 3, maxThreads: 3 });
  Promise.all([20, 21, 22, 23, 24, 25].map((n) => pool.run(n))).then((results) => console.log(`fibonacci ${results}`));
}

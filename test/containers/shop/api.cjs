const { LABEL, PRICE, REGION, TOKEN } = process.env;
const motto = require('node:fs').readFileSync('/state/motto', 'utf8');

async function answer({ url }) {
  if (url === '/rates') return (await fetch('https://rates.example.com/today')).text();
  return [motto, process.cwd(), LABEL, PRICE, REGION, TOKEN].join();
}

require('node:http')
  .createServer(async (request, response) => response.end(await answer(request)))
  .listen(3000);

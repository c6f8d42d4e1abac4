// node payments.cjs bank | shop DEPTH: hundreds of calls, among them one payment. Each step of its recovery has one
// more behind it, and after DEPTH broken calls in a row the shop gives up asking and pays again.
const assert = require('node:assert');
const http = require('node:http');

const [role, depth] = process.argv.slice(2);
const TOPICS = 'users carts prices stock offers reviews orders parcels returns invoices coupons stores'.split(' ');
const INQUIRIES = ['/payments/status', '/statements/search', '/support/trace'];

function bank() {
  let payments = 0;
  const answer = ({ url }, response) => response.end(`${url === '/payments' ? ++payments : payments}`);
  http.createServer(answer).listen(8000);
}

const call = (method, path) =>
  new Promise((resolve, reject) => {
    const read = (response) => response.on('error', reject).on('data', (text) => resolve(Number(text)));
    http
      .request({ host: 'bank', port: 8000, method, path, timeout: 2000 }, read)
      .on('timeout', function () {
        this.destroy();
      })
      .on('error', reject)
      .end();
  });
const insist = (method, path) => call(method, path).catch(() => insist(method, path));

async function pay(inquiries) {
  let payments = await call('POST', '/payments').catch(() => undefined);
  for (const path of inquiries) payments ??= await call('GET', path).catch(() => undefined);
  if (!payments) await pay(inquiries);
}

async function shop() {
  for (let step = 0; step < 300; step++) {
    if (step === 170) await pay(INQUIRIES.slice(0, depth - 1));
    await insist(step % 5 ? 'GET' : 'PUT', `/${TOPICS[step % TOPICS.length]}/${step}`);
  }
  assert.ok((await insist('GET', '/balance')) === 1, 'paid twice');
}

({ bank, shop })[role]();

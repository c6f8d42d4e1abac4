const { randomUUID } = require('node:crypto');
const express = require('express');

const orders = new Map();
const app = express().use(express.json());
app.post('/orders', (request, response) => {
  const id = randomUUID();
  orders.set(id, request.body);
  response.status(201).json({ id });
});
app.get('/orders/:id', (request, response) => response.json(orders.get(request.params.id)));

const server = app.listen(0, async () => {
  const url = `http://localhost:${server.address().port}/orders`;
  const place = async (_, quantity) => {
    const headers = { 'content-type': 'application/json' };
    const { id } = await (await fetch(url, { method: 'POST', headers, body: JSON.stringify({ quantity }) })).json();
    return (await (await fetch(`${url}/${id}`)).json()).quantity;
  };
  const quantities = await Promise.all(Array.from({ length: 20 }, place));
  console.log(`${orders.size} orders for ${quantities.reduce((a, b) => a + b)} items`);
  server.close();
});
